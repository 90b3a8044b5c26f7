"""The chapter “A rule from errors and spike times”."""
