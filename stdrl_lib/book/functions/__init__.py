"""The chapter “Learning functions”."""
