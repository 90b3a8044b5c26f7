"""Tabular Sarsa(λ) with depression, written to be read beside the paper."""

import math
from collections.abc import Iterator

import gymnasium as gym
import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.td import equations as eq
from stdrl_lib.td.interface import as_reward, trial_listeners
from stdrl_lib.td.rules import Rule, Step, rule_for
from stdrl_lib.td.settings import Learning

# A run has diverged once |δ| is this many times the largest reward yet seen (or 1, if larger).
DIVERGENCE = 1e6
BAD_REWARD = "env gave a reward that is NaN or infinite"
BAD_FACTOR = "rule failed, returned nothing, or gave a factor that is NaN or infinite"


def epsilon_greedy(values: np.ndarray, epsilon: float, draw: float) -> int:
    """Choose with one uniform draw: any action below ε, and otherwise any of the best."""
    if draw < epsilon:
        return min(int(draw / epsilon * len(values)), len(values) - 1)
    listed = values.tolist()
    top = max(listed)
    best = [a for a, value in enumerate(listed) if value == top]
    return best[min(int((draw - epsilon) / (1 - epsilon) * len(best)), len(best) - 1)]


def _checked(factor: np.ndarray | float, states: int) -> np.ndarray:
    """A rule's answer, if it is one that the agent can use."""
    try:
        factors = np.asarray(factor, float)
    except (TypeError, ValueError):
        raise checks.InputError(f"rule must give numbers, not a {type(factor).__name__}") from None
    if factors.shape not in ((), (states,)):
        raise checks.InputError(f"rule must give 1 or {states} factors, not {factors.shape}")
    if not math.isfinite(factors.sum()):
        raise checks.InputError(BAD_FACTOR)
    return factors


class Agent:
    """Learns a Gymnasium task whose states and actions are numbered from 0, as a `Grid`'s are.

    This is the plain agent, which updates its whole table at every step. `pendulum` and `compare`
    use a compiled one that takes the same actions, given the same random draws.

    Args:
        states: The number of states, at least 1.
        actions: The number of actions, at least 1.
        learning: The learner's parameters.
        rng: The source of its random draws.
        rule: A subclass of `Rule`, in place of the rule that `learning` names.

    Attributes:
        q (numpy.ndarray): The values, with shape (states, actions).
        e (numpy.ndarray): The traces, with the same shape.
        trials (int): How many trials it has begun.
        diverged (bool): Whether the values have blown up, which ends all learning.

    Example:
        >>> import gymnasium as gym, numpy as np
        >>> from stdrl_lib import Agent, Learning
        >>> agent = Agent(48, 4, Learning(alpha=0.2), np.random.default_rng(0))
        >>> steps = list(agent.trial(gym.make("CliffWalking-v1", max_episode_steps=50)))
        >>> len(steps), agent.q.shape
        (50, (48, 4))
        >>> from stdrl_lib.td.rules import Step
        >>> agent.learn(Step(0, agent.act(0), -1.0, 1, agent.act(1), discount=0.98))  # one step
    """

    def __init__(
        self,
        states: int,
        actions: int,
        learning: Learning,
        rng: np.random.Generator,
        rule: type[Rule] | None = None,
    ) -> None:
        shape = checks.whole("states", states), checks.whole("actions", actions)
        checks.instance("learning", learning, Learning)
        checks.instance("rng", rng, np.random.Generator, "a NumPy Generator")
        self.learning, self.rng = learning, rng
        self.rule = rule_for(learning, rule)(states, learning, rng)
        self.q = np.zeros(shape)
        self.e = np.zeros(shape)
        self.q_old = 0.0  # for true online Sarsa(λ) alone
        self.largest_reward = 1.0
        self.trials = 0
        self.diverged = False

    def act(self, state: int) -> int:
        """An ε-greedy action.

        Args:
            state: The state to act in.

        Returns:
            The action.
        """
        return epsilon_greedy(self.q[state], self.learning.epsilon, self.rng.random())

    def learn(self, step: Step) -> None:
        """Apply Eqs. 2, 3, 6 and 7 to one step.

        Args:
            step: What happened.
        """
        s, a, reward, s_next, a_next, discount = step
        p, q_now, q_next = self.learning, self.q[s, a], self.q[s_next, a_next]
        delta = eq.td_error(reward, q_now, q_next, discount)

        self.largest_reward = max(self.largest_reward, abs(reward))
        if not abs(delta) <= DIVERGENCE * self.largest_reward:
            self.diverged = True
            return

        self.e = eq.update_traces(self.e, s, a, p.gamma, p.lam)
        if p.traces == "replacing":
            self.e[s, a] = 1
        elif p.traces == "true-online":  # van Seijen and others (2016), for a table
            self.e[s, a] -= p.alpha * (self.e[s, a] - 1)
            self.q[s, a] -= p.alpha * (q_now - self.q_old)
            delta, self.q_old = delta + q_now - self.q_old, q_next

        d = _checked(self.rule.factor(step, self.e), len(self.q))
        self.q = eq.update_values_depressed(self.q, self.e, delta, p.alpha, d)

    def trial(self, env: gym.Env) -> Iterator[Step]:
        """Play one trial. A diverged agent stops.

        Args:
            env: The task, which must end its trials by itself.

        Returns:
            An iterator that gives each step once it has been learned.
        """
        self.e[:], self.q_old = 0, 0.0
        self.rule.start_trial()
        self.trials += 1
        for listener in trial_listeners(env):
            listener(self.trials)
        s, _ = env.reset()
        a, over = self.act(s), False
        while not (over or self.diverged):
            s_next, reward, terminated, truncated, _ = env.step(a)
            reward = as_reward(reward)
            if not math.isfinite(reward):
                raise checks.InputError(BAD_REWARD)
            terminal = terminated or (truncated and self.learning.time_limit == "terminal")
            discount = 0.0 if terminal else self.learning.gamma
            step = Step(s, a, reward, s_next, self.act(s_next), discount)
            self.learn(step)
            yield step
            s, a, over = s_next, step.next_action, terminated or truncated
