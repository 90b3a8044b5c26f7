"""Where every run's random numbers come from."""

import numpy as np

# Reported runs are numbered from 0, and those of a search from here. So no run is ever both.
FIRST_TUNING_RUN = 2**40


def generator(seed: int, run: int) -> np.random.Generator:
    """The random stream of one run. It depends on the seed and the run's number alone."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(run,)))
