"""The compiled form of the agent. Tests hold it to the plain one, draw for draw."""
