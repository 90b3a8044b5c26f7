"""The chapter “A depressing synapse”."""
