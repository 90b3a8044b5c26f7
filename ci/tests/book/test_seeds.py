"""A build on other seeds must reach every run that a chapter reports."""

import ast

import jupytext
import pytest

from ci.book.chapter import all_chapters, is_stub
from ci.tests.test_reference import EXPERIMENTS

SEEDED = set(EXPERIMENTS.split()) - {"tune", "fit_choices"} | {
    "swing_ups",
    "watch",
    "Learner",
    "sweep_in_two_steps",
}
EXEMPT = {
    "stdrl_lib.compare(car, cells=10, max_steps=1000, trials=100, runs=128)",  # as its check does
    "pendulum(best, runs=8, trials=100, seed=2)",  # it gives the rates that a stored search is for
}


def names(node):
    return {x.id for x in ast.walk(node) if isinstance(x, ast.Name)}


@pytest.mark.parametrize("chapter", [x for x in all_chapters() if x.has_code], ids=lambda x: x.name)
def test_every_experiment_is_given_the_chapters_seed(chapter):
    cells = jupytext.reads(chapter.text, "md:myst").cells
    code = ast.parse("\n".join(x.source for x in cells if x.cell_type == "code" and not is_stub(x)))
    holders = {"seed"}  # and the dicts of keywords that hold it
    for statement in (x for x in code.body if isinstance(x, ast.Assign)):
        is_dict = isinstance(statement.value, ast.Dict | ast.BinOp | ast.Name)
        holders |= names(statement.targets[0]) if is_dict and names(statement) & holders else set()
    for call in (x for x in ast.walk(code) if isinstance(x, ast.Call)):
        if ast.unparse(call.func).split(".")[-1] in SEEDED and ast.unparse(call) not in EXEMPT:
            assert names(call) & holders, ast.unparse(call)
