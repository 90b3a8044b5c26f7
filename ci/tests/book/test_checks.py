"""The exercises' checks. The build runs each on its stub, its solution and a spoiled answer."""

import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest

from ci.book import page_python
from ci.book.chapter import all_chapters
from ci.book.exercises import checks_module
from stdrl_lib import Grid, Settings, Triplet
from stdrl_lib.book.kit import in_page
from stdrl_lib.book.learning_rate.checks import new_d, new_values
from stdrl_lib.book.nef import checks as nef
from stdrl_lib.book.pendulum import checks as pendulum
from stdrl_lib.book.race import checks as race
from stdrl_lib.book.rule import checks as rule
from stdrl_lib.book.sarsa.checks import new_traces, td_error
from stdrl_lib.book.your_task import checks as your_task
from stdrl_lib.spiking import plain, plasticity
from stdrl_lib.td.counting import counted_rate
from stdrl_lib.td.grid import locate
from stdrl_lib.td.pendulum import physics, swing

LESSONS = [chapter for chapter in all_chapters() if chapter.is_lesson]


def test_what_the_page_is_sent_needs_only_numpy(tmp_path):
    for name, source in page_python.library(LESSONS).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(source)
    (tmp_path / "stdrl_lib/__init__.py").touch()  # or the installed package would be found
    script = f"""
import sys, numpy.random
before = set(sys.modules)
import stdrl_lib.book.kit.in_page, {", ".join(map(checks_module, LESSONS))}
print(*{{name.split(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert set(said.split()) <= {"numpy", "stdrl_lib"}


def lif_step(v, current, dt):
    voltage = np.array([v])
    [fired] = plain.lif_step(voltage, np.zeros(1), np.array([current]), dt)
    return voltage[0], fired


def cell_of(x, low, high, cells):
    env = gym.make("MountainCar-v0").unwrapped
    env.observation_space = gym.spaces.Box(low, high, (1,), np.float64)
    return locate(Grid(env, cells).axes, [x])


def weight_step(kappa, gain, encoder, error, r1, o2, a2, a3):
    """Spikes so placed that the traces are r1 and o2, less the effect of the earlier one."""
    p = Triplet(a2, a3, 0, 0, tau_plus=1, tau_y=1)
    pre, earlier = [np.log(r1) - 1e-7], [np.log(o2) - 1e-7]
    both, one = (plasticity.weight_change(pre, post, p) for post in ([*earlier, 0], earlier))
    return kappa * gain * (encoder @ error) * (both - one)


@pytest.mark.parametrize(
    ("check", "library"),
    [
        (nef.lif_step, lif_step),
        (your_task.cell_of, cell_of),
        (rule.weight_step, weight_step),
        (rule.trace, plasticity.trace),
        (race.counted, lambda d, visit: counted_rate(visit.visits, 700, 1.7)),
        (
            pendulum.euler_step,
            lambda x, w, u, dt: swing(physics(Settings(dt=dt)), x, w, np.sin(x), u),
        ),
    ],
)
def test_a_check_with_a_formula_of_its_own_accepts_the_librarys(check, library):
    assert check(library).right, check(library)


@pytest.mark.parametrize(
    ("check", "slip"),
    [
        (td_error, lambda r, q, q_next, gamma, terminal: r + gamma * q_next - q),
        (
            new_traces,
            lambda e, s, a, g, lam: (
                g * lam * (e + np.outer(np.arange(len(e)) == s, np.arange(2) == a))
            ),
        ),
        (new_d, lambda d, s, rho, mu: np.where(np.arange(len(d)) == s, rho * d, d + mu * (1 - d))),
        (new_values, lambda q, e, delta, alpha, d: q + alpha * d * e * delta),
        (
            nef.lif_step,
            lambda v, j, dt: (
                (0, True) if (v := j + (v - j) * np.exp(-dt / 0.02)) > 1 else (v, False)
            ),
        ),
        (nef.lif_step, lambda v, j, dt: (max(j + (v - j) * np.exp(-dt / 0.02), 0), False)),
        (
            rule.trace,
            lambda spikes, t, tau, nearest: plasticity.trace(spikes, t + 1e-6, tau, nearest),
        ),
        (rule.trace, lambda spikes, t, tau, nearest: plasticity.trace(spikes, t, tau, False)),
    ],
)
def test_the_hidden_cases_catch_a_likely_slip_and_show_it(check, slip):
    assert not check(slip).right and "\nInput: " in check(slip).message


@pytest.mark.parametrize("returned", ["0.5", [[1], [1, 2]], {}, np.nan, 1j, 10**400, print])
def test_whatever_a_function_returns_it_gets_a_mark(returned):
    assert "Expected: " in td_error(lambda *given: returned).message


def test_an_answer_may_reuse_the_names_that_its_check_needs():
    preamble = "import stdrl_lib.book.silences.checks as check\nwidths = [3.92]"
    code = "noise = widths.pop() / 3.92\ncheck = None"
    assert in_page.mark(preamble, code, "check.scatter(noise, widths)").right
