"""What it is about a machine that could give a result other last bits."""

import hashlib
import math
import platform
from functools import cache
from typing import NamedTuple

import numpy as np


class Machine(NamedTuple):
    """Our own models depend on the platform at most. Gymnasium's tasks call its sines too."""

    platform: str
    rounding: str  # a digest of how the C library and NumPy round their functions


@cache
def this_machine() -> Machine:
    """Processors that differ disagree on about one sine in a thousand, so many are tried."""
    x = np.arange(1, 10_001) / 1000
    values = [np.array([f(each) for each in x.tolist()]) for f in (math.sin, math.cos, math.exp)]
    values += [f(x.astype(kind)) for f in (np.sin, np.cos, np.exp) for kind in ("f4", "f8")]
    rounding = hashlib.sha256(b"".join(array.tobytes() for array in values)).hexdigest()
    return Machine(f"{platform.system()} {platform.machine()}", rounding)
