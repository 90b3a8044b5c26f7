"""The names of the learners that several chapters compare, and their picks as cells of a table."""

import math

from stdrl_lib.experiments.sarsa import TUNABLE, unused_by
from stdrl_lib.experiments.search.ranges import SYMBOLS
from stdrl_lib.experiments.tuning import Tuned
from stdrl_lib.td.settings import Learning

CONSTANT, DEPRESSION, REPLACING = "constant α", "depression", "replacing"
BOTH, COUNT, LEAKY = "replacing + depression", "count", "leaky count"
REPLACING_COUNT = "replacing + count"


def parameters(learner: Learning) -> dict[str, float]:
    """Each parameter that a search can tune. It is NaN where this learner has no use for it."""
    unused = unused_by(learner)
    return {name: math.nan if name in unused else getattr(learner, name) for name in TUNABLE}


def picked(search: Tuned) -> dict[str, str]:
    """The best value of each parameter, under its symbol."""
    return {SYMBOLS[name]: search.shown(name) for name in TUNABLE}
