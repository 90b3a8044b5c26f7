"""What it is about a machine that could give a result other last bits."""

import hashlib
import math
import platform
from functools import cache
from typing import NamedTuple

import numpy as np


class Machine(NamedTuple):
    """A kind of machine, as far as results can tell.

    Our own models have their own sines, so they depend on the platform at most. Gymnasium's tasks
    call the system's, so they also depend on how it rounds.
    """

    platform: str
    rounding: str  # a digest of how the C library and NumPy round their functions


@cache
def this_machine() -> Machine:
    """Describe the machine on which this process runs.

    Two processors that round differently disagree on only about one sine in a thousand, so we try
    ten thousand.
    """
    x = np.arange(1, 10_001) / 1000
    values = [np.array([f(each) for each in x.tolist()]) for f in (math.sin, math.cos, math.exp)]
    values += [f(x.astype(kind)) for f in (np.sin, np.cos, np.exp) for kind in ("f4", "f8")]
    rounding = hashlib.sha256(b"".join(array.tobytes() for array in values)).hexdigest()
    return Machine(f"{platform.system()} {platform.machine()}", rounding)
