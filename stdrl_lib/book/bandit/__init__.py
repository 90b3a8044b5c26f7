"""The chapter “A spiking rat in a maze”."""
