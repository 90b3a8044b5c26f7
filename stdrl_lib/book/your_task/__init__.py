"""The chapter “Try it on your own task”."""
