"""The names of the learners that several chapters compare, and their picks as cells of a table."""

from stdrl_lib.experiments._objectives import TUNABLE
from stdrl_lib.experiments._ranges import SYMBOLS
from stdrl_lib.experiments.tuning import Tuned

CONSTANT, DEPRESSION, REPLACING = "constant α", "depression", "replacing"
BOTH, COUNT, LEAKY = "replacing + depression", "count", "leaky count"
REPLACING_COUNT = "replacing + count"


def picked(search: Tuned) -> dict[str, str]:
    """The best value of each parameter, under its symbol."""
    return {SYMBOLS[name]: search.shown(name) for name in TUNABLE}
