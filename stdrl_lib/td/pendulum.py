"""The swing-up task. θ = 0 is upright, and θ is never wrapped."""

import math
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from numba.extending import register_jitable

from stdrl_lib._support import checks
from stdrl_lib._support.exact.arithmetic import sin
from stdrl_lib.td.settings import Task

LIMIT = 4 * math.pi  # of the grid in both θ and ω, and of rotation
DURATION = 20.0  # of a trial, in seconds
SUCCESS = 10.0  # a successful trial stands for longer than this
SUCCESSES = 10  # N_success is the trial that brings this many


class Physics(NamedTuple):
    """A `Task`, as the plain numbers that compiled code can take."""

    dt: float
    friction: float
    weight: float  # m·g·l
    mobility: float  # 1 / (m·l²)
    torque: float
    hanging: bool
    omega_first: bool
    wrapped: bool
    goal_moves: bool
    actions_swap: bool
    period: int
    max_steps: int
    success_steps: int  # a success has more upright steps than this


def physics(task: Task) -> Physics:
    """Work out a task's constants."""
    return Physics(
        dt=task.dt,
        friction=task.friction,
        weight=task.mass * task.gravity * task.length,
        mobility=1 / (task.mass * task.length * task.length),
        torque=task.torque,
        hanging=task.start == "hanging",
        omega_first=task.euler == "omega-first",
        wrapped=task.upright == "wrapped",
        goal_moves=task.change == "goal",
        actions_swap=task.change == "actions",
        period=task.period,
        max_steps=round(DURATION / task.dt),
        success_steps=int(SUCCESS / task.dt + 1e-9),
    )


@register_jitable
def is_changed(trial: int, period: int) -> bool:
    """Whether a trial, numbered from 1, lies in one of every second period."""
    return (trial - 1) // period % 2 == 1


@register_jitable
def goal_and_torque(p: Physics, trial: int) -> tuple[float, float]:
    """The angle of the goal and the torque of action 1, in the trial with this number."""
    changed = is_changed(trial, p.period)
    goal = 2 * math.pi if changed and p.goal_moves else 0.0
    return goal, -p.torque if changed and p.actions_swap else p.torque


@register_jitable
def start_angle(p: Physics, rng: np.random.Generator) -> float:
    """Where a trial begins, at rest."""
    return math.pi if p.hanging else (2 * rng.random() - 1) * math.pi


@register_jitable
def swing(p: Physics, theta: float, omega: float, sine: float, u: float) -> tuple[float, float]:
    """One Euler step of dθ/dt = ω and dω/dt = (−cω + mgl sin θ + u) / ml², given sin θ."""
    force = p.weight * sine - p.friction * omega + u
    new_omega = omega + p.dt * p.mobility * force
    return theta + p.dt * (new_omega if p.omega_first else omega), new_omega


@register_jitable
def reward(p: Physics, theta: float, goal: float = 0.0) -> float:
    """1 while upright at the goal, −75/Δt on over-rotation, and otherwise 0."""
    if abs(theta) > LIMIT:
        return -75 / p.dt
    tilt = abs(theta - goal)
    if p.wrapped:
        tilt = abs(abs(tilt - 2 * math.pi) - math.pi)  # π upright, 0 hanging
        return 1.0 if tilt > 3 * math.pi / 4 else 0.0
    return 1.0 if tilt < math.pi / 4 else 0.0


class PendulumEnv(gym.Env):
    """The Gymnasium task `stdrl/Pendulum-v0`. Action 0 applies −u_max and action 1 +u_max.

    The observation is (θ, ω), in rad and rad/s, clipped to ±4π. The state itself, in `theta` and
    `omega`, is never clipped. A trial is truncated after 20 s.

    Args:
        render_mode: `"rgb_array"` makes `render` return a picture, with shape (256, 256, 3), which
            Gymnasium's `RecordVideo` can film.
        **task: Any keyword of `Task`.

    Example:
        >>> import gymnasium as gym
        >>> from stdrl_lib.td.pendulum import PendulumEnv
        >>> env = gym.make("stdrl/Pendulum-v0", render_mode="rgb_array", start="hanging")
        >>> env.reset()[0].round(2), env.render().shape
        (array([3.14, 0.  ]), (256, 256, 3))
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 50}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **task: Any) -> None:
        checks.one_of("render_mode", render_mode, [None, "rgb_array"])
        self.render_mode, self.physics = render_mode, physics(Task(**task))
        self.metadata = self.metadata | {"render_fps": round(1 / self.physics.dt)}
        self.observation_space = gym.spaces.Box(-LIMIT, LIMIT, (2,), np.float64)
        self.action_space = gym.spaces.Discrete(2)
        self.set_trial_number(1)

    def set_trial_number(self, trial: int) -> None:
        self.goal, self.motor = goal_and_torque(self.physics, trial)

    def _observe(self) -> np.ndarray:
        return np.array([min(max(x, -LIMIT), LIMIT) for x in (self.theta, self.omega)])

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.theta, self.omega, self.steps = start_angle(self.physics, self.np_random), 0.0, 0
        return self._observe(), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        p, u = self.physics, self.motor * (1 if action else -1)
        self.theta, self.omega = swing(p, self.theta, self.omega, sin(self.theta), u)
        self.steps += 1
        terminated, truncated = abs(self.theta) > LIMIT, self.steps >= p.max_steps
        return self._observe(), reward(p, self.theta, self.goal), terminated, truncated, {}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        y, x = np.ogrid[1.25:-1.25:256j, -1.25:1.25:256j]  # in lengths of the rod
        tip_x, tip_y = math.sin(self.theta), math.cos(self.theta)
        along = np.clip(x * tip_x + y * tip_y, 0, 1)
        picture = np.full((256, 256, 3), 255, np.uint8)
        picture[(y > abs(x)) & (np.hypot(x, y) < 1.2)] = 221  # the wedge that counts as upright
        picture[np.hypot(x - along * tip_x, y - along * tip_y) < 0.025] = 34
        paid = reward(self.physics, self.theta, self.goal) > 0
        picture[np.hypot(x - tip_x, y - tip_y) < 0.12] = (0, 114, 178) if paid else 34
        return picture
