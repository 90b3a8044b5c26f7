"""Arithmetic that gives the same bits on every processor, so that a seed gives the same run."""
