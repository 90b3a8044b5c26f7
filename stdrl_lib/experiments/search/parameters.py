"""Finding a setting's parameters by name, changing them, and giving each an axis to search along.

A setting is a frozen dataclass, such as `Settings` or `Rat`. Its `rule` may have parameters of its
own, such as the κ of a plasticity rule, and those can be tuned in just the same way.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, Protocol, runtime_checkable

from stdrl_lib._support import checks
from stdrl_lib.experiments.search.ranges import Axis, Listed, Range


@runtime_checkable
class _RuleWithConstants(Protocol):
    """A rule whose parameters are not just its fields, as with the constants of a `FastRule`."""

    recovery: float | None
    parameters: dict[str, Any]

    def changed(self, name: str, value: Any) -> Any: ...


def _fields(holder: Any) -> dict[str, Any]:
    return {x.name: x for x in fields(holder) if x.init} if is_dataclass(holder) else {}


def parameters(setting: Any) -> dict[str, Any]:
    """A setting's parameters and then its rule's, with their values."""
    found = {name: getattr(setting, name) for name in _fields(setting)}
    rule = found.get("rule")
    if isinstance(rule, _RuleWithConstants):
        own = {"recovery": rule.recovery} | rule.parameters
    else:
        own = {name: getattr(rule, name) for name in _fields(rule)}
    return found | {name: value for name, value in own.items() if name not in found}


def changed(setting: Any, values: Mapping[str, Any]) -> Any:
    """A copy of a setting with other values for some parameters, whether its own or its rule's."""
    own = {name: value for name, value in values.items() if name in _fields(setting)}
    rule: Any = own.get("rule", getattr(setting, "rule", None))
    for name in (name for name in values if name not in own):
        if isinstance(rule, _RuleWithConstants):
            rule = rule.changed(name, values[name])
        else:
            rule = replace(rule, **{name: values[name]})
        own["rule"] = rule
    return replace(setting, **own)


def _field(setting: Any, name: str) -> Any:
    return (_fields(getattr(setting, "rule", None)) | _fields(setting)).get(name)


def is_edge(setting: Any, name: str, axis: Axis) -> bool:
    """Whether a parameter lies at an end of its axis, so that a wider search might do better.

    An end that is the parameter's own limit, such as ρ = 1, does not count.
    """
    end, about = axis.end_at(parameters(setting)[name]), _field(setting, name)
    return end is not None and end not in (about.metadata.get("range", ()) if about else ())


def _range(setting: Any, name: str, ends: tuple[Any, ...], usual: Range | None) -> Range:
    """A range between the ends that a user gave, spaced as the parameter's `usual` range is.

    If it has no usual range, then ends that are a factor of ten apart make it logarithmic.
    """
    low = checks.number(f"the low end of {name}", ends[0])
    high = checks.number(f"the high end of {name}", ends[1], low, above=True)
    origin = usual.origin if usual else 0.0 if high >= 10 * low else None
    about = _field(setting, name)
    is_integer = about is not None and about.type in (int, int | None)
    if origin is not None and low <= origin <= high:
        origin = None
    return Range(low, high, origin, is_integer)


def _axis(setting: Any, name: str, given: Any, usual: Range | None) -> Axis:
    if given is None:
        if usual is None:
            raise checks.InputError(f"over must give {name} a range, as in {{{name!r}: (1, 100)}}")
        return usual
    if isinstance(given, tuple) and len(given) == 2 and not isinstance(given[0], str):
        return _range(setting, name, given, usual)
    values = list(given) if checks.is_list(given) else []
    if not values:
        raise checks.InputError(f"over must give {name} a range (low, high), or a list of values")
    return Listed(tuple(x for i, x in enumerate(values) if x not in values[:i]))


def axes_of(setting: Any, over: Any, usual: Mapping[str, Range]) -> dict[str, Axis]:
    """The axes that the argument `over` of `tune` asks for.

    Each end and each listed value is tried in the setting, so that a bad one is refused at once,
    and not in the middle of the search.
    """
    if not isinstance(over, Mapping):
        names = [over] if isinstance(over, str) else over
        checks.instance("over", names, list | tuple, "a list of names, or a dict of their ranges")
        over = dict.fromkeys(map(str, names))
    if not over:
        raise checks.InputError("over must name at least one parameter")
    axes = {}
    for name, given in over.items():
        checks.one_of("each name in over", name, parameters(setting))
        axes[name] = axis = _axis(setting, name, given, usual.get(name))
        for value in axis.values if isinstance(axis, Listed) else map(axis.value, (0, 1)):
            changed(setting, {name: value})
    return axes
