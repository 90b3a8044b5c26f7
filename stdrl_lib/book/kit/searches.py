"""Searches that were run once, and whose outcomes are stored beside their chapters.

A chapter calls `book.tune` as a reader would call `stdrl_lib.tune`. A stored pick is used only if
it answers that very question, so a reader who changes the question gets a new search.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from stdrl_lib._support import checks, files
from stdrl_lib.experiments.search.rounds import Evaluation
from stdrl_lib.experiments.search.search import Search, Tuned
from stdrl_lib.experiments.tuning import prepare_search

# The build sets this variable to "stored", which forbids any new search, or else to "renew".
MODE = "STDRL_SEARCHES"
BOOK = Path(__file__).parents[1]
USED: dict[Path, list[Search]] = {}  # the searches that this process last asked of each file
READ: set[Path] = set()  # the files from which it only borrowed a pick


def described(value: Any) -> Any:
    """A value as JSON can hold it. Of a dataclass, only what departs from its defaults is kept."""
    if is_dataclass(value):
        own = {x.name: (getattr(value, x.name), x.default) for x in fields(value) if x.init}
        return {k: described(x) for k, (x, usual) in own.items() if repr(x) != repr(usual)}
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"  # another platform may compute other last bits
    if isinstance(value, list | tuple):
        return [described(part) for part in value]
    if isinstance(value, bool | int | float | str | None):
        return value
    if hasattr(value, "functions"):  # a compiled task, which is known by its step and its constants
        step = described(value.functions[1])
        return [step, *described(value.constants)] if value.constants else step
    return getattr(value, "__name__", type(value).__name__)


def question(search: Search, experiment: Mapping[str, Any]) -> dict[str, Any]:
    """All that decides a search's outcome, but for the library's code."""
    return {
        "setting": described(search.setting),
        "over": {name: str(axis) for name, axis in search.axes.items()},
        "runs": search.runs,
        "seed": search.seed,
        "measure": described(search.measure),
        "experiment": {name: described(value) for name, value in experiment.items()},
    }


def _samples(found: Tuned) -> list[dict[str, Any]]:
    """The best evaluations of the first round and of the last, for the tests to play again."""
    every, badness = found._evaluations, found._search.badness
    return [
        best._asdict() | {"runs": [best.runs.start, best.runs.stop]}
        for number in sorted({every[0].round, every[-1].round})
        for best in [min((x for x in every if x.round == number), key=badness)]
    ]


def samples(stored: Mapping[str, Any]) -> list[Evaluation]:
    """The evaluations that were stored with a pick."""
    return [Evaluation(**x | {"runs": range(*x["runs"])}) for x in stored["samples"]]


def _write(path: Path, entries: list[dict[str, Any]]) -> None:
    """JSON with a line for each part of each search, so that a change is easy to read."""

    def lines(entry: dict[str, Any]) -> str:
        parts = (f'"{key}": {json.dumps(x, ensure_ascii=False)}' for key, x in entry.items())
        return "{" + ",\n ".join(parts) + "}"

    path.parent.mkdir(exist_ok=True)
    files.write(path, ("[\n" + ",\n".join(map(lines, entries)) + "\n]\n").encode())


def _file(name: str) -> Path:
    chapter, _, stem = name.partition("/")
    return BOOK / chapter / "searches" / f"{stem}.json"


def borrowed(name: str, setting: Any) -> Any:
    """A setting as another chapter's search tuned it, for a page that only shows the learner."""
    READ.add(path := _file(name))
    entries = json.loads(path.read_bytes())
    [entry] = [x for x in entries if x["question"]["setting"] == described(setting)]
    return replace(setting, **entry["pick"])


def tune(name: str, settings: Any, over: Any = None, **options: Any) -> Any:
    """`stdrl_lib.tune`, answered from the file `name`, such as "why/methods", where that can be.

    `settings` is one setting, or a dict of them, which are all searched alike. The result is then a
    dict too. A stored pick has no `tried`.
    """
    if not isinstance(settings, Mapping):
        return tune(name, {name: settings}, over, **options)[name]
    path, mode = _file(name), os.environ.get(MODE)
    stored = json.loads(path.read_bytes()) if path.exists() and mode != "renew" else []
    experiment = {k: x for k, x in options.items() if k not in ("runs", "seed", "measure", "goal")}
    found, renewed, USED[path] = {}, [], []
    for label, setting in settings.items():
        search = prepare_search(setting, over, **options)
        asked = question(search, experiment)
        USED[path].append(search)
        if answer := next((x for x in stored if x["question"] == asked), None):
            found[label] = Tuned(answer["pick"], search, [])
        elif mode == "stored":
            raise checks.InputError(
                f"{name} has no stored search for {label}: run python ci/build.py --retune"
            )
        else:
            found[label] = new = search.run()
            renewed.append({"question": asked, "pick": new.values, "samples": _samples(new)})
    if mode == "renew":
        _write(path, renewed)
    return found
