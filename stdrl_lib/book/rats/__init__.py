"""The chapter “The two papers, and real animals”."""
