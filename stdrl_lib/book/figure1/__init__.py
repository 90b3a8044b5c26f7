"""The chapter “Kubota’s Fig. 1: same mean, more spread”."""
