"""The chapter “Race your own rule”."""
