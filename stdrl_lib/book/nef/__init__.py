"""The chapter “Numbers in spikes”."""
