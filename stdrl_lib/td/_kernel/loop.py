"""The lazy agent's trials, on a compiled task or on one that is stepped in Python."""

from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import overload

from stdrl_lib._support import stopping
from stdrl_lib._support.compiled import ONE_AT_A_TIME, compiled, inlined, users_code
from stdrl_lib._support.users_code.frozen import Frozen, jitted
from stdrl_lib.td._kernel.learning import DIVERGED, LazyAgent, choose, end_trial, lazy_agent, learn
from stdrl_lib.td._kernel.table import catch_up, index, present_d
from stdrl_lib.td.compiled_task import CompiledTask
from stdrl_lib.td.grid import Grid, flatten, locate
from stdrl_lib.td.interface import as_reward, trial_listeners
from stdrl_lib.td.settings import Learning

TRIAL = np.dtype(
    [("total", "f8"), ("rewarded", "i4"), ("steps", "i4"), ("coverage", "i4")], align=True
)
STEP = np.dtype(
    [
        ("state", "u8"),
        ("action", "u8"),
        ("reward", "f8"),
        ("next_state", "u8"),
        ("next_action", "u8"),
        ("terminated", "?"),
        ("truncated", "?"),
    ],
    align=True,
)
AFTER = np.dtype([("d", "f8"), ("preference", "f8")])  # Q of action 1, less Q of action 0
NO_RECORDING = np.zeros(0, STEP)
POSITION = np.dtype([("state", "u8"), ("action", "u8"), ("t", "i8")])


class Goal(NamedTuple):
    """A run goes on past its recorded trials until it has enough successes, or reaches the cap."""

    cap: int = 0
    successes: int = 0
    rewarded: int = 0  # a success has more rewarded steps than this


class Steady(NamedTuple):
    """What the loop needs of a compiled task."""

    constants: tuple[Any, ...]
    axes: Any
    limit: int  # of the steps in a trial
    first: int  # the number of the first trial


class Changing(Steady):
    """The same, for a task whose functions take the number of the trial."""


class Run(NamedTuple):
    """What one run did."""

    trials: np.ndarray  # a TRIAL for each: its return, rewarded steps, steps, and states so far
    reached: int  # the trial in which the goal was reached, or 0
    diverged: int  # the trial in which the run diverged and stopped, or 0
    agent: LazyAgent

    @property
    def q(self) -> np.ndarray:
        """The values that the agent ended with, with shape (states, actions)."""
        return self.agent.table.q

    @property
    def d(self) -> np.ndarray:
        """Each state's d when the run ended."""
        return present_d(self.agent.table)


@inlined()
def _first_action(agent: LazyAgent, s: int, draw: float) -> int:
    catch_up(agent.table, s, 0)
    return choose(agent, s, draw)


@inlined()
def _take_in(agent: LazyAgent, t: int, s: int, a: int, outcome: Any, a_next: int) -> int:
    """Learn from a step, and end the trial if it is over. Returns the next t, or DIVERGED."""
    s_next, reward, terminated, truncated = outcome
    discount = 0.0 if terminated or (truncated and agent.terminal_limit) else agent.gamma
    step = s, a, reward, s_next, a_next, discount
    t_next = learn(agent, t, step, agent.table.q[s_next, a_next])
    if t_next == DIVERGED or terminated or truncated:
        end_trial(agent, t if t_next == DIVERGED else t_next)
    return t_next


@inlined()
def _advance(
    agent: LazyAgent, t: int, s: int, a: int, outcome: Any, draw: float
) -> tuple[int, int]:
    """Choose the next action, and learn. Returns it and the next t, which may be DIVERGED."""
    s_next = outcome[0]
    if s_next != s:
        catch_up(agent.table, s_next, t)
    a_next = choose(agent, s_next, draw)
    return a_next, _take_in(agent, t, s, a, outcome, a_next)


@inlined()
def _write(step: Any, s: int, a: int, outcome: Any, a_next: int) -> None:
    step.state, step.action, step.next_action = s, a, a_next
    step.next_state, step.reward, step.terminated, step.truncated = outcome


@compiled(_nrt=False)
def watch(agent: LazyAgent, recording: np.ndarray, after: np.ndarray) -> bool:
    """Learn from another agent's steps on the pendulum, and say whether that diverged.

    For each step, `after` gets what is left in the state that was visited.
    """
    t, table = 0, agent.table
    for i, step in enumerate(recording):
        catch_up(table, step.state, t)
        catch_up(table, step.next_state, t)
        outcome = step.next_state, step.reward, step.terminated, step.truncated
        t = _take_in(agent, t, step.state, step.action, outcome, step.next_action)
        if t == DIVERGED:
            return True
        after[i].d = table.states[step.state].d
        after[i].preference = table.q[step.state, 1] - table.q[step.state, 0]
        t = 0 if step.terminated or step.truncated else t
    return False


def _entries(state: Any) -> Any:
    """In compiled code: a state as a sequence, even if it is one number."""
    return np.ravel(state)


@overload(_entries)
def _compile_entries(state: Any) -> Any:  # Numba wants the same signature on both functions
    def one(state: Any) -> Any:
        return (state,)

    def several(state: Any) -> Any:
        return state

    return one if isinstance(state, numba.types.Number) else several


def _given(task: Any, trial: int) -> Any:
    """In compiled code: the last arguments of a task's functions, in one of its trials."""
    return (trial, *task.constants) if isinstance(task, Changing) else task.constants


@overload(_given)
def _compile_given(task: Any, trial: Any) -> Any:
    def with_trial(task: Any, trial: Any) -> Any:
        return (trial,) + task.constants  # noqa: RUF005

    def without(task: Any, trial: Any) -> Any:
        return task.constants

    return with_trial if task.instance_class is Changing else without


@lru_cache(maxsize=32)
def _loop_for(frozen_reset: Frozen, frozen_step: Frozen) -> Any:
    """The whole run as one compiled function, with a task's own two functions inside it."""
    reset, step = jitted(frozen_reset), jitted(frozen_step)

    @compiled(step, reset)
    def loop(agent: LazyAgent, task: Any, rngs: Any, records: Any, goal: Goal, stop: Any) -> Any:
        axes, limit = task.axes, task.limit
        (task_rng, rng), (log, recording) = rngs, records
        successes = reached = recorded = 0
        for trial in range(max(len(log), goal.cap)):
            given = _given(task, task.first + trial)
            state = reset(task_rng, *given)
            s = index(locate(axes, _entries(state)))
            a = _first_action(agent, s, rng.random())
            total, rewarded, steps, t, over = 0.0, 0, 0, 0, False
            while not over:
                state, reward, terminated = step(state, np.int64(a), task_rng, *given)
                total, rewarded, steps = total + reward, rewarded + (reward > 0), steps + 1
                s_next = index(locate(axes, _entries(state)))
                outcome = s_next, np.float64(reward), bool(terminated), steps == limit
                a_next, t = _advance(agent, t, s, a, outcome, rng.random())
                if recorded < len(recording):
                    _write(recording[recorded], s, a, outcome, a_next)
                    recorded += 1
                s, a = s_next, a_next
                over = terminated or steps == limit or t == DIVERGED or (t == 0 and stop[0])
            if trial < len(log):
                entry = log[trial]
                entry.total, entry.rewarded, entry.steps = total, rewarded, steps
                entry.coverage = agent.memory[0].coverage
            if t == DIVERGED or stop[0]:
                return reached, trial + 1
            successes += rewarded > goal.rewarded
            if successes == goal.successes and not reached:
                reached = trial + 1
            if reached and trial + 1 >= len(log):
                break
        return reached, 0

    return loop


def run_compiled(
    task: CompiledTask,
    grid: Grid,
    limit: int,
    learning: Learning,
    rng: np.random.Generator,
    trials: int,
    goal: Goal = Goal(),  # noqa: B008
    recording: np.ndarray = NO_RECORDING,
    frozen_q: np.ndarray | None = None,
    first: int = 1,
) -> Run:
    """A run on the compiled form of a grid's task, with trials of at most `limit` steps.

    As many steps as fit are written to `recording`. With `frozen_q`, the agent acts on those
    values, and does not change them. The task's trials are numbered from `first`.
    """
    # Given a tuple, Numba compiles for just that many actions, which pays when there are two.
    actions = (0, 1) if grid.actions == 2 else np.zeros(grid.actions)
    agent, log = lazy_agent(grid.states, actions, learning, rng), np.zeros(trials, TRIAL)
    if frozen_q is not None:
        agent = agent._replace(table=agent.table._replace(q=frozen_q, alpha=0.0))
    with ONE_AT_A_TIME:
        loop = _loop_for(*task.functions)
    with users_code("env"):
        kind = Changing if task.changes else Steady
        about, rngs = kind(task.constants, grid.axes, limit, first), (grid.np_random, rng)
        reached, diverged = loop(agent, about, rngs, (log, recording), goal, stopping.flag())
    stopping.check()
    return Run(log, reached, diverged, agent)


@compiled(nogil=False, _nrt=False)
def _python_step(
    held: Any, reward: float, terminated: bool, truncated: bool, draw: float, first: bool
) -> Any:
    """Take in what a task in Python has just shown, and return the next action, or DIVERGED."""
    agent, axes, observation, positions = held
    s_next, at = index(locate(axes, observation)), positions[0]
    if first:
        at.action, at.t = _first_action(agent, s_next, draw), 0
    else:
        outcome = s_next, reward, terminated, truncated
        at.action, at.t = _advance(agent, at.t, at.state, at.action, outcome, draw)
    at.state = s_next
    return DIVERGED if at.t == DIVERGED else np.int64(at.action)


def run_in_python(
    grid: Grid, learning: Learning, rng: np.random.Generator, trials: int, first: int
) -> Run:
    """A run on any task, with one compiled call a step. It logs only returns and steps."""
    agent = lazy_agent(grid.states, np.zeros(grid.actions), learning, rng)
    env, space, log = grid.env, grid.env.observation_space, np.zeros(trials, TRIAL)
    seen, nested = np.zeros(space.shape or len(grid.axes)), space.shape is None
    held = agent, np.array(grid.axes), seen.reshape(-1), np.zeros(1, POSITION)
    # Numba's usual call would work out the types of `held` each time, which takes microseconds.
    respond = _python_step.exactly(held, 0.0, False, False, 0.0, True)
    totals, lengths, draw, stop = log["total"], log["steps"], rng.random, stopping.flag()
    listeners = trial_listeners(env)
    for trial in range(trials):
        for listener in listeners:
            listener(first + trial)
        observation, _ = env.reset()
        seen[...] = flatten(space, observation) if nested else observation
        action = respond(held, 0.0, False, False, draw(), True)
        total, steps, over = 0.0, 0, False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(action + grid.first_action)
            seen[...] = flatten(space, observation) if nested else observation
            reward = as_reward(reward)
            action = respond(held, reward, bool(terminated), bool(truncated), draw(), False)
            total, steps = total + reward, steps + 1
            over = terminated or truncated or action == DIVERGED or stop[0]
        totals[trial], lengths[trial] = total, steps
        if action == DIVERGED or stop[0]:
            stopping.check()
            return Run(log, 0, trial + 1, agent)
    return Run(log, 0, 0, agent)
