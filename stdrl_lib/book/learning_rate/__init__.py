"""The chapter “Depression as a learning rate”."""
