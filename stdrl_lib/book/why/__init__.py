"""The chapter “Why does depression help?”."""
