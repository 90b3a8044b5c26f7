"""The methods that `compare` is to run, from the several ways in which a user can name them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from stdrl_lib._support import checks
from stdrl_lib.experiments._tuning import Ranges, applicable
from stdrl_lib.td.fast_rule import FastRule
from stdrl_lib.td.rules import RULES, Rule, rule_for
from stdrl_lib.td.settings import Learning

AnyMethod = Learning | FastRule | type[Rule] | str
BASELINE, MECHANISM, RIVAL = "constant α", "depression", "replacing traces"
BUILT_IN: dict[str, dict[str, Any]] = {
    "constant": {"rho": 1},
    "replacing": {"rho": 1, "traces": "replacing"},
    "replacing+depression": {"traces": "replacing"},
    "true-online": {"rho": 1, "traces": "true-online"},
    **{name: {"rule": name} for name in RULES},
}


def _learner(name: str, method: Any, base: Learning) -> tuple[Learning, type[Rule] | None]:
    """A method's parameters, and its class of rule if only the plain agent can run it."""
    if isinstance(method, Learning):
        return method, None
    if isinstance(method, FastRule):
        return replace(base, rule=method), None
    if isinstance(method, type) and issubclass(method, Rule):
        return base, rule_for(base, method)
    checks.instance(name, method, str, "a Learning, a FastRule, a subclass of Rule, or a name")
    checks.one_of(name, method, BUILT_IN)
    return replace(base, **BUILT_IN[method]), None


def _named(argument: str, given: Any, base: Learning) -> dict[str, Any]:
    checks.instance(argument, given, Mapping, "a dict from names to methods")
    for name in given:
        checks.instance(f"each name in {argument}", name, str, "text")
    return {name: _learner(f"{argument}[{name!r}]", x, base) for name, x in given.items()}


def chosen_methods(
    methods: Mapping[str, AnyMethod] | None,
    rules: Mapping[str, AnyMethod] | None,
    alphas: Sequence[float],
    learning: dict[str, Any],
) -> tuple[dict[str, tuple[Learning, Ranges]], dict[str, type[Rule] | None]]:
    """Each method's parameters with the values to try, and each one's own class of rule."""
    if {"alpha", "rule"} & learning.keys():
        raise checks.InputError("compare tunes alpha and sets the rule: pass alphas, or rules")
    lists = [name for name in ("lam", "rho", "mu") if checks.is_list(learning.get(name))]
    ranges = {"alpha": checks.numbers("alphas", alphas)}
    ranges |= {name: checks.numbers(name, learning[name]) for name in lists}
    base = Learning(**{name: x for name, x in learning.items() if name not in lists})
    added = _named("rules", {} if rules is None else rules, base)
    if methods is None:
        methods = {BASELINE: "constant", MECHANISM: "depression"}
        if base.traces != "replacing" and RIVAL not in added:
            methods[RIVAL] = "replacing"
    learners = _named("methods", methods, base)
    if repeated := learners.keys() & added.keys():
        raise checks.InputError(f"rules must have new names, and {repeated.pop()!r} is taken")
    if not (learners := learners | added):
        raise checks.InputError("methods must hold at least one method")
    searches = {name: (x, applicable(x, ranges)) for name, (x, _) in learners.items()}
    return searches, {name: own_rule for name, (_, own_rule) in learners.items()}  # type: ignore[return-value]
