"""Step-size rules. At each step a rule says what α is multiplied by, in every state."""

import copy
from typing import NamedTuple

import numpy as np

from stdrl_lib._support.checks import InputError
from stdrl_lib._support.compiled import users_code
from stdrl_lib._support.users_code.frozen import jitted, seed_compiled_code
from stdrl_lib.td.counting import counted_rate
from stdrl_lib.td.equations import depress
from stdrl_lib.td.fast_rule import FastRule, Visit
from stdrl_lib.td.jitable import synapse_step
from stdrl_lib.td.settings import Learning


class Step(NamedTuple):
    """The s, a, r, s′, a′ that give Sarsa its name.

    Attributes:
        state (int): The state being left, numbered from 0.
        action (int): The action taken in it, numbered from 0.
        reward (float): The reward that followed.
        next_state (int): The state being entered.
        next_action (int): The action chosen there.
        discount (float): γ, or 0 if `next_state` is terminal.

    Example:
        >>> from stdrl_lib.td.rules import Step
        >>> Step(state=0, action=1, reward=-1, next_state=3, next_action=0, discount=0.98).reward
        -1
    """

    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    discount: float


class Rule:
    """A constant rate. A subclass that overrides `factor` is a rule of your own.

    Such a rule can change every state's rate at every step, so it runs on the plain agent. Where
    one state at a time will do, a `FastRule` is hundreds of times faster.

    Args:
        states: The number of states.
        learning: The learner's parameters, which are kept in `learning`.
        rng: The run's source of random draws.

    Attributes:
        d (numpy.ndarray): A number for each state, which starts at 1, for a subclass to use.

    Example:
        >>> import numpy as np
        >>> from stdrl_lib import Agent, Learning, Rule
        >>> class Normalised(Rule):
        ...     def start_trial(self):
        ...         self.d[:] = 1  # what a rule remembers can be reset here
        ...     def factor(self, step, traces):
        ...         return self.d / np.maximum(traces.sum(axis=1), 1)
        >>> agent = Agent(48, 4, Learning(), np.random.default_rng(0), Normalised)
    """

    def __init__(self, states: int, learning: Learning, rng: np.random.Generator) -> None:
        self.learning = learning
        self.d = np.ones(states)

    def start_trial(self) -> None:
        """Called before each trial."""

    def factor(self, step: Step, traces: np.ndarray) -> np.ndarray | float:
        """The factor on α for this step.

        Args:
            step: What has just happened.
            traces: The traces after Eq. 3, with shape (states, actions).

        Returns:
            A finite number for all states, or an array of them with shape (states,).
        """
        return 1.0


class Depression(Rule):
    """Kubota's rule: a state's rate drops with each visit, then recovers.

    Its name is `"depression"`, and its arguments are those of `Rule`.

    Example:
        >>> import numpy as np
        >>> from stdrl_lib import Agent, Learning
        >>> from stdrl_lib.td.rules import Depression
        >>> type(Agent(4, 2, Learning(), np.random.default_rng(0)).rule) is Depression
        True
    """

    def start_trial(self) -> None:
        if self.learning.between_trials == "reset":
            self.d = np.ones_like(self.d)

    def factor(self, step: Step, traces: np.ndarray) -> np.ndarray:
        before = self.d
        self.d = depress(before, step.state, self.learning.rho, self.learning.mu)
        return self.d if self.learning.order == "depress-first" else before


class Shuffled(Depression):
    """A control: a visit depresses some other state, picked at random once per run.

    Its name is `"shuffled"`, and its arguments are those of `Rule`.

    Example:
        >>> import numpy as np
        >>> from stdrl_lib import Agent, Learning
        >>> from stdrl_lib.td.rules import Shuffled
        >>> type(Agent(4, 2, Learning(rule="shuffled"), np.random.default_rng(0)).rule) is Shuffled
        True
    """

    def __init__(self, states: int, learning: Learning, rng: np.random.Generator) -> None:
        super().__init__(states, learning, rng)
        self.partner = rng.permutation(states)

    def factor(self, step: Step, traces: np.ndarray) -> np.ndarray:
        return super().factor(step._replace(state=self.partner[step.state]), traces)


class Global(Depression):
    """A control: the present state's d is the one factor for all states.

    Its name is `"global"`, and its arguments are those of `Rule`.

    Example:
        >>> import numpy as np
        >>> from stdrl_lib import Agent, Learning
        >>> from stdrl_lib.td.rules import Global
        >>> type(Agent(4, 2, Learning(rule="global"), np.random.default_rng(0)).rule) is Global
        True
    """

    def factor(self, step: Step, traces: np.ndarray) -> np.ndarray:
        return super().factor(step, traces)[step.state]


class Count(Rule):
    """At its n-th visit, a state's rate falls to (1 + (n − 1)/n₀)^−p of α, and never recovers.

    Its name is `"count"`. n₀ and p are the learner's `n0` and `power`, whose defaults give 1/√n.
    Under the name `"leaky-count"`, every count loses the share μ at each step, so that old visits
    are forgotten. Its arguments are those of `Rule`.

    Example:
        >>> import numpy as np
        >>> from stdrl_lib import Agent, Learning
        >>> from stdrl_lib.td.rules import Count
        >>> type(Agent(4, 2, Learning(rule="count"), np.random.default_rng(0)).rule) is Count
        True
    """

    def __init__(self, states: int, learning: Learning, rng: np.random.Generator) -> None:
        super().__init__(states, learning, rng)
        self.visits = np.zeros(states)

    def factor(self, step: Step, traces: np.ndarray) -> np.ndarray:
        p = self.learning
        self.visits *= 1 - p.leak
        self.visits[step.state] += 1
        self.d[step.state] = counted_rate(self.visits[step.state], p.n0, p.power)
        return self.d


class Bound(Rule):
    """Dabney and Barto's (2012) α-bound: lower α for good whenever a step would overshoot.

    Its name is `"bound"`, and its arguments are those of `Rule`.

    Example:
        >>> import numpy as np
        >>> from stdrl_lib import Agent, Learning
        >>> from stdrl_lib.td.rules import Bound
        >>> type(Agent(4, 2, Learning(rule="bound"), np.random.default_rng(0)).rule) is Bound
        True
    """

    level = 1.0

    def factor(self, step: Step, traces: np.ndarray) -> float:
        ahead = step.discount * traces[step.next_state, step.next_action]
        gain = self.learning.alpha * (traces[step.state, step.action] - ahead)
        if self.level * gain > 1:
            self.level = 1 / gain
        return self.level


class Fast(Depression):
    """The plain form of the `FastRule` that `learning` holds."""

    def __init__(self, states: int, learning: Learning, rng: np.random.Generator) -> None:
        super().__init__(states, learning, rng)
        assert isinstance(learning.rule, FastRule)
        self.function = jitted(learning.rule.frozen)
        self.constants = copy.deepcopy(learning.rule.constants)
        self.visits = np.zeros(states, int)
        seed_compiled_code(rng)

    def factor(self, step: Step, traces: np.ndarray) -> np.ndarray:
        p, s, before = self.learning, step.state, self.d
        self.visits[s] += 1
        visit = Visit(*step[:4], self.visits[s], traces[s, step.action], p.rho, p.mu)
        self.d = synapse_step(before, False, p.rho, p.recovery)
        with users_code("rule"):
            self.d[s] = self.function(before[s], visit, *self.constants)
        return self.d if p.order == "depress-first" else before


RULES: dict[str, type[Rule]] = {
    "depression": Depression,
    "shuffled": Shuffled,
    "global": Global,
    "count": Count,
    "leaky-count": Count,
    "bound": Bound,
}


def rule_for(learning: Learning, own: type[Rule] | None = None) -> type[Rule]:
    """The user's own class of rule, or else the one that `learning` names."""
    if own is None:
        return Fast if isinstance(learning.rule, FastRule) else RULES[learning.rule]
    if not (isinstance(own, type) and issubclass(own, Rule)):
        raise InputError(f"rule must be a subclass of Rule, not {own!r}")
    if learning.traces == "true-online" and own is not Rule:
        raise InputError("traces true-online needs a constant rate: rho 1 and no rule")
    return own
