"""Called from hidden cells, so that all that the site needs ends up in the executed notebook."""

import ast
import base64
import re
import sys
from pathlib import Path
from typing import Any

import cloudpickle
import psutil
from IPython.core.getipython import get_ipython
from IPython.display import display

from ci.book import prose
from ci.book.chapter import ROOT
from ci.book.exercises import Exercise, assigned, preamble
from stdrl_lib.book.kit import in_page
from stdrl_lib.book.kit.claim import DIGITS
from stdrl_lib.book.kit.marks import UNANSWERED
from stdrl_lib.figures.style import Plot

FIGURE_MIME = "application/vnd.stdrl.figure+json"
REPORT_MIME = "application/vnd.stdrl.report+json"
HOW_IT_IS_WRONG = r" is too (high|low)|\nInput: .*\nReturned: .*\nExpected: "  # a mark must say it
FLAGGED: list[str] = []  # the asserts and exercises that have failed since the last report


def _downloads(plot: Plot) -> dict[str, Any]:
    pdf = base64.b64encode(plot.render("pdf")).decode()
    csv = plot.data.to_csv(index=False, lineterminator="\n", float_format=f"%.{DIGITS}g")
    return {FIGURE_MIME: {"pdf": pdf, "csv": csv}}


def _is_on_other_seeds() -> bool:
    shell: Any = get_ipython()
    return bool(shell.user_ns.get("seed"))


class _AssertsOnlyFlag(ast.NodeTransformer):
    """On other seeds, makes a cell's asserts flag a failure, as those on its prose always do.

    Such a build is there to find what changes with the seed, so it must not stop at the first.
    """

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        flag = f"in_kernel.FLAGGED.append({' '.join(ast.unparse(node).split())!r})"
        flagging = ast.If(node.test, [ast.Pass()], ast.parse(flag).body)
        return ast.copy_location(flagging, node) if _is_on_other_seeds() else node


def start() -> None:
    """Make each `Plot` output carry its PDF and its data too, and see to the chapter's asserts."""
    shell: Any = get_ipython()
    shell.ast_transformers.append(_AssertsOnlyFlag())
    shell.display_formatter.mimebundle_formatter.for_type(Plot, _downloads)


def report(section: int, fields: dict[str, str]) -> None:
    """Record a section's fields and flags, the time so far, and the modules and searches in use."""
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
    of_the_section = {"section": section, "fields": fields, "flagged": FLAGGED.copy()}
    FLAGGED.clear()
    display({REPORT_MIME: of_the_section | about}, raw=True)


def check_prose(source: str) -> None:
    """Record the asserts that fail. A preview has too few runs to be held to any."""
    shell: Any = get_ipython()
    if shell.user_ns["scale"] == "paper":
        FLAGGED.extend(prose.failures(source, shell.user_ns))


def mark(exercise: Exercise) -> None:
    """After a solution, try its check on that solution, on a wrong answer, and on the bare stub.

    They are marked just as the page marks them, so they see none of the chapter's own names. The
    exception is an exercise for the notebook, whose solution has just run among those names.
    """
    shell: Any = get_ipython()
    chapter = shell.user_ns
    given = [f"{name} = {chapter[name]!r}" for name in assigned(exercise.given)]
    before = "\n".join([preamble(chapter["check"].__name__), *given])
    stub, answer = exercise.stub, exercise.answer
    if not exercise.in_page:
        solved = [name for name in assigned(stub) if name in chapter]
        stub, answer = (
            f"from __main__ import *\n{stub}",
            f"from __main__ import {', '.join(solved)}",
        )
    right, wrong, blank = (
        in_page.mark(before, code, exercise.call)
        for code in (answer, answer + exercise.spoiling, stub)
    )
    if _is_on_other_seeds():
        FLAGGED.extend([] if right.right else [f"{exercise.name} fails its solution: {right}"])
        return
    assert right.right, f"{exercise.name} fails its solution: {right}"
    assert re.search(HOW_IT_IS_WRONG, wrong.message), f"{exercise.name} on a wrong answer: {wrong}"
    assert blank == UNANSWERED, f"{exercise.name} takes its stub for an answer: {blank}"
