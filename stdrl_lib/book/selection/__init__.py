"""The chapter “Choosing an action”."""
