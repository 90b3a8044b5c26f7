"""Plumbing: checks of input, files, parallel jobs, the cache and compilation."""
