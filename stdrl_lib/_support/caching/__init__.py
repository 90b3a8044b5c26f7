"""Results and compiled code that are kept on disk, so that nothing is computed twice."""
