"""The chapter “When does recovery pay?”."""
