"""A snapshot keeps a user's object as it was when they handed it in.

Each run takes its own copy from the snapshot. So a task that counts its trials in a list, for
example, starts every run with the list as the user left it.
"""

import io
import pickle
import pkgutil
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from stdrl_lib._support.checks import InputError

# Each kind of random generator, and how to make one from a seed.
GENERATORS: dict[type, Callable[[int], Any]] = {
    np.random.Generator: np.random.default_rng,
    np.random.RandomState: np.random.RandomState,
    random.Random: random.Random,
}
# Functions such as `np.random.rand` are methods of a hidden generator, which must not be copied.
GLOBAL_DRAWS = {
    id(vars(module)[name]): f"{module.__name__}:{name}"
    for module in (random, np.random)
    for name in module.__all__
}


@dataclass(frozen=True)
class Snapshot:
    """A pickle of a value. Two snapshots are equal if their values were.

    Two things are left out of the pickle. Classes are kept beside it, because cloudpickle would
    overwrite a class from a notebook each time that it loaded one. Random generators are made anew
    for each copy, because otherwise all the runs would draw the same numbers.
    """

    pickled: bytes
    classes: tuple[type, ...]

    def copy(self, seed: int = 0) -> Any:
        """A new copy of the value. Any random generator in it is a new one, made from `seed`."""
        classes = self.classes
        generators: dict[int, Any] = {}

        class Loader(pickle.Unpickler):
            def persistent_load(self, place: Any) -> Any:
                match place:
                    case "function", name:
                        return pkgutil.resolve_name(name)
                    case "class", number:
                        return classes[number]
                    case "generator", number, kind:
                        [own_seed] = np.random.SeedSequence([seed, number]).generate_state(1)
                        return generators.setdefault(number, GENERATORS[kind](int(own_seed)))

        return Loader(io.BytesIO(self.pickled)).load()


def snapshot(name: str, value: Any) -> Snapshot:
    """Take a snapshot of a value. `name` is what an error calls it, such as "env"."""
    classes: dict[type, int] = {}
    generators: dict[Any, int] = {}

    class Saver(cloudpickle.Pickler):
        def persistent_id(self, part: Any) -> Any:
            if id(part) in GLOBAL_DRAWS:
                return "function", GLOBAL_DRAWS[id(part)]
            if isinstance(part, type) and part.__module__ != "builtins":
                return "class", classes.setdefault(part, len(classes))
            if type(part) in GENERATORS:
                return "generator", generators.setdefault(part, len(generators)), type(part)
            return None

    file = io.BytesIO()
    try:
        Saver(file).dump(value)
    except (pickle.PicklingError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} cannot be copied for each run: {error}") from error
    return Snapshot(file.getvalue(), tuple(classes))
