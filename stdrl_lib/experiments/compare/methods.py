"""Which methods `compare` is to run, and which of their parameters it is to tune.

A user can give a method as a name, a `Learning`, a `FastRule` or a subclass of `Rule`. This module
turns each of these into an `Entrant`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.experiments.sarsa import OF_A_COUNT, TUNABLE
from stdrl_lib.td.fast_rule import FastRule
from stdrl_lib.td.rules import RULES, Count, Rule, rule_for
from stdrl_lib.td.settings import Learning, Task

AnyMethod = Learning | FastRule | type[Rule] | str
Lists = dict[str, list[float] | None]  # the values to try, or None for the whole usual range
ALPHAS = 0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2
BASELINE, MECHANISM, RIVAL = "constant α", "depression", "replacing traces"
BUILT_IN: dict[str, dict[str, Any]] = {
    "constant": {"rho": 1},
    "replacing": {"rho": 1, "traces": "replacing"},
    "replacing+depression": {"traces": "replacing"},
    "true-online": {"rho": 1, "traces": "true-online"},
    **{name: {"rule": name} for name in RULES},
}


class Entrant(NamedTuple):
    """A method, before it is tuned."""

    learning: Learning
    own_rule: type[Rule] | None = None  # a user's subclass of `Rule`, which needs the plain agent
    is_a_learning: bool = False  # if it came as one, the keywords of `compare` do not reach it

    def holds(self, name: str) -> bool:
        """Whether the user fixed this parameter in the method's `Learning`, so it is not tuned."""
        return self.is_a_learning and self.learning.was_given(name)


def _entrant(name: str, method: Any, base: Learning) -> Entrant:
    if isinstance(method, Task):
        for item in fields(Task):
            if getattr(method, item.name) != item.default:
                raise checks.InputError(f"{name} cannot set {item.name}, which belongs to the task")
    if isinstance(method, Learning):
        return Entrant(method, is_a_learning=True)
    if isinstance(method, FastRule):
        return Entrant(replace(base, rule=method))
    if isinstance(method, type) and issubclass(method, Rule):
        return Entrant(base, rule_for(base, method))
    checks.instance(name, method, str, "a Learning, a FastRule, a subclass of Rule, or a name")
    checks.one_of(name, method, BUILT_IN)
    return Entrant(replace(base, **BUILT_IN[method]))


def _named(argument: str, given: Any, base: Learning) -> dict[str, Entrant]:
    checks.instance(argument, given, Mapping, "a dict from names to methods")
    for name in given:
        checks.instance(f"each name in {argument}", name, str, "text")
    return {name: _entrant(f"{argument}[{name!r}]", x, base) for name, x in given.items()}


def _check_all_are_used(keywords: Mapping[str, Any], entrants: Sequence[Entrant]) -> None:
    """Refuse a keyword that no method has a use for, or that every `Learning` overrides."""
    counts = any(issubclass(rule_for(x.learning, x.own_rule), Count) for x in entrants)
    for name in sorted(OF_A_COUNT & keywords.keys()):
        if not counts and np.any(keywords[name] != getattr(Learning, name)):
            raise checks.InputError(f"{name} reaches no method: add the rule count")
    if not all(entrant.is_a_learning for entrant in entrants):
        return
    for name, value in keywords.items():
        if checks.is_list(value):
            if all(entrant.holds(name) for entrant in entrants):
                raise checks.InputError(f"{name} cannot be tuned: every method sets its own")
        elif all(getattr(entrant.learning, name) != value for entrant in entrants):
            raise checks.InputError(f"{name} reaches no method: set it in each Learning instead")


def _to_try(alphas: Any, keywords: Mapping[str, Any], base: Learning, tune_all: bool) -> Lists:
    """The values to try for each parameter that is tuned.

    A parameter that was given a list is tuned over that list. With `tune_all`, any parameter that
    was given nothing is tuned too, over its whole range.
    """
    usual = None if tune_all else list(ALPHAS)
    found: Lists = {"alpha": usual if alphas is None else checks.numbers("alphas", alphas)}
    for name in TUNABLE[1:]:
        if checks.is_list(keywords.get(name)):
            found[name] = checks.numbers(name, keywords[name])
        elif tune_all and not base.was_given(name):
            found[name] = None
    return found


def chosen_methods(
    methods: Mapping[str, AnyMethod] | None,
    rules: Mapping[str, AnyMethod] | None,
    alphas: Sequence[float] | None,
    learning: dict[str, Any],
    tune_all: bool,
) -> tuple[dict[str, Entrant], Lists]:
    """The methods by name, and the values to try for each parameter that is tuned."""
    if {"alpha", "rule"} & learning.keys():
        raise checks.InputError("compare tunes alpha and sets the rule: pass alphas, or rules")
    base = Learning(
        **{k: x for k, x in learning.items() if k not in TUNABLE or not checks.is_list(x)}
    )
    added = _named("rules", {} if rules is None else rules, base)
    if methods is None:
        methods = {BASELINE: "constant", MECHANISM: "depression"}
        if base.traces != "replacing" and RIVAL not in added:
            methods[RIVAL] = "replacing"
    entrants = _named("methods", methods, base)
    if repeated := entrants.keys() & added.keys():
        raise checks.InputError(f"rules must have new names, and {repeated.pop()!r} is taken")
    if not (entrants := entrants | added):
        raise checks.InputError("methods must hold at least one method")
    _check_all_are_used(learning, list(entrants.values()))
    return entrants, _to_try(alphas, learning, base, tune_all)
