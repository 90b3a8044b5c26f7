"""The checks for “A learning rate that tires”."""

from typing import Any

import numpy as np

from stdrl_lib.book.exercises.marks import UNANSWERED, Mark, between, is_blank, near
from stdrl_lib.experiments.pendulum import Runs, pendulum
from stdrl_lib.td.equations import steady_state

Points = dict[tuple[float, float], Runs]
SETTLED_TRACE = 1 / (1 - 0.98 * 0.8)


def three_values(answer: Any) -> Mark:
    hint = "Only the last step has an error. How far has each trace faded by then?"
    return near(answer, 0.5 * 0.8 ** np.array([2, 1, 0]), hint)


def long_stay(answer: Any) -> Mark:
    hint = "A settled trace is unchanged by Eq. 3. The step size is α times that trace."
    return near(answer, [SETTLED_TRACE, 0.8 * SETTLED_TRACE], hint)


def two_returns(answer: Any, r: Any, q: Any, gamma: Any) -> Mark:
    if is_blank(answer):
        return UNANSWERED
    right = r[0] + gamma * q[1], sum(gamma**k * reward for k, reward in enumerate(r))
    for lam, (given, wanted) in enumerate(zip(answer, right, strict=True)):
        if (wanted - given).expand() != 0:
            return Mark(False, f"At λ = {lam}, all the weight is on one n-step return. On which?")
    return Mark(True)


def two_strengths(answer: Any) -> Mark:
    hint = "Apply the upper line of Eq. 5 to D = 1, and then to the result. Mind the recovery term."
    return near(answer, [0.6, 0.6 * 0.6 + 0.04 * 0.4], hint)


def pulse_factor(answer: Any) -> Mark:
    hint = "During the pulse D decays exponentially, and the pulse has an area of 1."
    return near(answer, np.exp(-0.4), hint)


def quiet_steps(answer: Any) -> Mark:
    steps = np.log(0.1 / (1 - steady_state(1, 0.6, 0.04))) / np.log(0.96)
    hint = "Start from the steady state. Each quiet step multiplies 1 − D by 1 − μ. Round up."
    return between(answer, steps - 0.01, np.ceil(steps), hint)


def reversed_steps(answer: Any) -> Mark:
    hint = "Each value is its trace times its d at the last step, when the error arrives."
    return near(answer, [3 * 0.22, 1 - 0.5 * 0.9**3], hint, share=0.01)


def largest_rho(answer: Any) -> Mark:
    hint = "The trace settles at 1/(1 − γλ), and d at μ/(1 − ρ + μ). Set α·d·e to 1."
    return near(answer, 1.04 - 0.8 * 0.04 * SETTLED_TRACE, hint, share=0.005)


def without_recovery(answer: Any) -> Mark:
    return near(answer, 0.6**30, "With μ = 0, all that a visit does is multiply d by ρ.", 0.1)


def least_torque(answer: Any) -> Mark:
    angle = np.linspace(0.01, np.pi, 1000)
    hint = "The motor's work must exceed the gain in energy at every angle, not only at the top."
    return near(answer, (9.8 * (1 - np.cos(angle)) / angle).max(), hint)


def energy_kept(answer: Any) -> Mark:
    hint = "Release it 1 radian from the bottom, with u = 0, for 1,000 steps of the other method."
    return between(answer, 0.75, 0.9, hint)


def trials_needed(answer: Any) -> Mark:
    hint = "If a trial succeeds with the chance p, ten successes take 10/p trials on average."
    return near(answer, [10 / 0.0620, 10 / 0.1333], hint, share=0.03)


def diverged_runs(answer: Any) -> Mark:
    return near(answer, 0, "Pass rho=1, alpha=0.8 and lam=0, and count the runs in `diverged`.")


def two_means(answer: Any, points: Points) -> Mark:
    chosen = [runs for (rho, _), runs in points.items() if rho == 0.6]
    every = np.concatenate([runs.n_success for runs in chosen])
    finished = np.concatenate([runs.n_success[~runs.censored] for runs in chosen])
    hint = "Pool `n_success` over α. For the second mean, leave out the runs that are `censored`."
    return near(answer, [every.mean(), finished.mean()], hint)


def useful_range(answer: Any) -> Mark:
    hint = "Half way from 0.1 to 0.2 in log α is their geometric mean, and not 0.15."
    return near(answer, 0.8 * 2**0.25 / (0.1 * 2**0.5), hint, share=0.005)


def chance_of_an_upset(answer: Any, depressed: Runs, plain: Runs) -> Mark:
    first, second = plain.n_success[:, None], depressed.n_success
    hint = "Compare every run of one agent with every run of the other, and give a share of 1."
    return between(answer, (first < second).mean() - 0.01, (first <= second).mean() + 0.01, hint)


def settled_rate(answer: Any) -> Mark:
    hint = "Multiply α by the level at which d settles in a cell that is visited at every step."
    return near(answer, 0.8 * steady_state(1, 0.6, 0.04), hint)


def late_without_recovery(answer: Any) -> Mark:
    seconds = pendulum(mu=0, runs=16).late.mean()
    hint = "Call `stdrl_lib.pendulum` with mu=0 and runs=16, and average its `late`."
    return between(answer, seconds - 0.5, seconds + 0.5, hint)
