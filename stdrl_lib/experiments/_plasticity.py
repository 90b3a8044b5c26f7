"""What function learning and the bandit share: both have a plasticity rule in their setting.

That rule is either a built-in `PlasticityRule`, or a function of the user's.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib._support.users_code.snapshot import Snapshot
from stdrl_lib._support.users_code.workers import Probe
from stdrl_lib.experiments.search.ranges import Range
from stdrl_lib.spiking.network import rule_snapshot
from stdrl_lib.spiking.plasticity import PlasticityRule

Setting = TypeVar("Setting", bound=Any)
TIME_CONSTANTS = {  # the usual ranges, in seconds, for two optional parts of a built-in rule
    "homeostasis": Range(1.0, 100.0, origin=0.0),
    "eligibility": Range(0.03, 10.0, origin=0.0),
}


def tunable_rates(rule: Any) -> list[str]:
    """What is tuned by default in a built-in rule: κ, and any time constant that it uses."""
    if not isinstance(rule, PlasticityRule):
        raise checks.InputError("over must name what to tune, for a rule of your own")
    return ["kappa", *(name for name in TIME_CONSTANTS if getattr(rule, name))]


def with_snapshot(setting: Setting) -> Setting:
    """The setting, with a snapshot in place of its rule if that is the user's own function."""
    rule = getattr(setting, "rule", None)
    return replace(setting, rule=rule_snapshot(rule)) if callable(rule) else setting


def rule_probes(setting: Any, first_weights: Callable[[Any], np.ndarray]) -> list[Probe]:
    """A moment of learning by which to try out workers, if the rule is the user's own function."""
    setting = with_snapshot(setting)
    is_own = isinstance(getattr(setting, "rule", None), Snapshot)
    return [partial(first_weights, setting)] if is_own else []
