"""Where every run's random numbers come from."""

import numpy as np


def generator(seed: int, run: int) -> np.random.Generator:
    """The random stream of one run. It depends on the seed and the run's number alone."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(run,)))
