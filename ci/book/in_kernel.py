"""Called from hidden cells, so that all that the site needs ends up in the executed notebook."""

import base64
import sys
from inspect import isfunction
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import psutil
from IPython.core.getipython import get_ipython
from IPython.display import display

from ci.book import prose
from ci.book.chapter import ROOT
from ci.book.exercises import Exercise, assigned
from stdrl_lib.book.kit.claim import DIGITS
from stdrl_lib.book.kit.marks import UNANSWERED
from stdrl_lib.figures.style import Plot

FIGURE_MIME = "application/vnd.stdrl.figure+json"
REPORT_MIME = "application/vnd.stdrl.report+json"
PROSE_MIME = "application/vnd.stdrl.prose+json"


def _downloads(plot: Plot) -> dict[str, Any]:
    pdf = base64.b64encode(plot.render("pdf")).decode()
    csv = plot.data.to_csv(index=False, lineterminator="\n", float_format=f"%.{DIGITS}g")
    return {FIGURE_MIME: {"pdf": pdf, "csv": csv}}


def start() -> None:
    """Make each `Plot` output carry its PDF and its data too."""
    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(Plot, _downloads)


def report(section: int, fields: dict[str, str]) -> None:
    """Record a section's fields, the processor time so far, and the modules and searches in use."""
    times = psutil.Process().cpu_times()
    files = [
        vars(x).get("__file__")
        for name, x in list(sys.modules.items())
        if name.split(".")[0] in ("stdrl_lib", "ci")
    ]
    searches = sys.modules.get("stdrl_lib.book.kit.searches")
    files += searches.READ if searches else []
    modules = sorted(Path(file).resolve().relative_to(ROOT).as_posix() for file in files if file)
    about: dict[str, Any] = {
        "cpu": times.user + times.system + times.children_user,
        "modules": modules,
    }
    about["searches"] = {  # for the tests to play again
        path.resolve().relative_to(ROOT).as_posix(): base64.b64encode(cloudpickle.dumps(x)).decode()
        for path, x in (searches.USED if searches else {}).items()
    }
    display({REPORT_MIME: {"section": section, "fields": fields} | about}, raw=True)


def check_prose(source: str) -> None:
    """Record the asserts that fail. A preview has too few runs to be held to any."""
    shell: Any = get_ipython()
    if shell.user_ns["scale"] == "paper":
        display({PROSE_MIME: {"failed": prose.failures(source, shell.user_ns)}}, raw=True)


def _spoiled(answer: Any) -> Any:
    if isinstance(answer, list | tuple):
        return [_spoiled(part) for part in answer]
    return (lambda *given: _spoiled(answer(*given))) if isfunction(answer) else 3 * answer + 1


def mark(exercise: Exercise) -> None:
    """After a solution: its check must pass it, but neither a spoiled answer nor the bare stub.

    The check sees only what the stub defines and what is given. So does the answer itself, if the
    exercise is to run in the page.
    """
    shell: Any = get_ipython()
    chapter = shell.user_ns
    known = {name: chapter[name] for name in ["check", *assigned(exercise.given)]}
    blank, solved = (known | {"np": np} if exercise.in_page else dict(chapter) for _ in range(2))
    exec(exercise.stub, blank)
    if exercise.in_page:
        exec(exercise.answer, solved)
    seen = known | {name: solved[name] for name in assigned(exercise.stub) if name in solved}
    check = getattr(chapter["check"], exercise.name)
    answer, *data = eval(f"[{exercise.call.partition('(')[2][:-1]}]", seen)
    assert check(answer, *data).right, f"the solution fails: {check(answer, *data)}"
    assert not check(_spoiled(answer), *data).right, f"{exercise.name} passes a wrong answer"
    assert eval(exercise.call, blank) == UNANSWERED, f"{exercise.name} takes its stub for an answer"
