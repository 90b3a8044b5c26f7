"""`compare`, which tunes several learners alike on a user's task, and then compares them."""

from stdrl_lib.experiments.compare._call import compare
from stdrl_lib.experiments.compare._report import Comparison

__all__ = ["Comparison", "compare"]
