"""The chapter “The pendulum”."""
