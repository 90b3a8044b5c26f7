"""The chapter “Try it yourself”."""
