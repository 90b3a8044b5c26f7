"""The chapter “Kubota’s Fig. 2: fewer trials, a wider range”."""
