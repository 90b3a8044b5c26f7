"""Compiled copies of three control tasks. Tests hold them to Gymnasium's, step for step."""

import math
from typing import Any

import gymnasium as gym
import numpy as np
from numba.extending import register_jitable

from stdrl_lib._support.exact.arithmetic import cos, sin
from stdrl_lib.td.compiled_task import CompiledTask

POLE_BOUNDS = (-2.4, 2.4), (-3, 3), (-0.21, 0.21), (-3, 3)  # since the speeds have none
State = tuple[float, ...]
Outcome = tuple[State, float, bool]


@register_jitable
def _within(x: float, low: float, high: float) -> float:
    return min(max(x, low), high)


@register_jitable
def _car_reset(rng: np.random.Generator) -> State:
    return rng.uniform(-0.6, -0.4), 0.0


@register_jitable
def _car_step(state: State, action: int, rng: Any) -> Outcome:
    """Moore's car, on a road whose height is sin 3x, with a wall at its left end."""
    x, speed = state
    speed = _within(speed + (0.001 * (action - 1) - 0.0025 * cos(3 * x)), -0.07, 0.07)
    x = _within(x + speed, -1.2, 0.6)
    if x == -1.2:
        speed = max(speed, 0.0)
    return (x, speed), -1.0, x >= 0.5 and speed >= 0


@register_jitable
def _four_near_zero(rng: np.random.Generator, size: float) -> State:
    return (
        rng.uniform(-size, size),
        rng.uniform(-size, size),
        rng.uniform(-size, size),
        rng.uniform(-size, size),
    )


@register_jitable
def _pole_reset(rng: np.random.Generator) -> State:
    return _four_near_zero(rng, 0.05)


@register_jitable
def _pole_step(state: State, action: int, rng: Any) -> Outcome:
    """Barto, Sutton and Anderson's 0.1 kg pole of 1 m on a 1 kg cart, pushed with 10 N."""
    x, speed, angle, spin = state
    sine, cosine, mass, moment, dt = sin(angle), cos(angle), 1.1, 0.05, 0.02
    push = (10.0 * (2 * action - 1) + moment * spin * spin * sine) / mass
    spin_rate = (9.8 * sine - cosine * push) / (2 / 3 - moment * cosine * cosine / mass)
    acceleration = push - moment * spin_rate * cosine / mass
    x, angle = x + dt * speed, angle + dt * spin
    fallen = abs(x) > 2.4 or abs(angle) > math.radians(12)
    return (x, speed + dt * acceleration, angle, spin + dt * spin_rate), 1.0, fallen


@register_jitable
def _acrobot_rates(y: State, torque: float) -> State:
    """Sutton's two links, each of 1 kg and 1 m with an inertia of 1, driven at the elbow."""
    shoulder, elbow, shoulder_spin, elbow_spin = y
    sine, cosine = sin(elbow), cos(elbow)
    whole, coupling, outer = 3.5 + cosine, 1.25 + 0.5 * cosine, 1.25  # the matrix of inertia
    outer_weight = 4.9 * sin(shoulder + elbow)
    whirl = 0.5 * sine * elbow_spin * (elbow_spin + 2 * shoulder_spin)
    on_shoulder = whirl - 14.7 * sin(shoulder) - outer_weight
    on_elbow = torque - 0.5 * sine * shoulder_spin * shoulder_spin - outer_weight
    determinant = whole * outer - coupling * coupling
    return (
        shoulder_spin,
        elbow_spin,
        (outer * on_shoulder - coupling * on_elbow) / determinant,
        (whole * on_elbow - coupling * on_shoulder) / determinant,
    )


@register_jitable
def _moved(y: State, rates: State, dt: float) -> State:
    return y[0] + dt * rates[0], y[1] + dt * rates[1], y[2] + dt * rates[2], y[3] + dt * rates[3]


@register_jitable
def _acrobot_state(y: State) -> State:
    """The six numbers that the agent sees, and then the two angles, which are hidden."""
    shoulder, elbow = y[0], y[1]
    spins = _within(y[2], -4 * math.pi, 4 * math.pi), _within(y[3], -9 * math.pi, 9 * math.pi)
    return (
        cos(shoulder),
        sin(shoulder),
        cos(elbow),
        sin(elbow),
        spins[0],
        spins[1],
        shoulder,
        elbow,
    )


@register_jitable
def _acrobot_reset(rng: np.random.Generator) -> State:
    return _acrobot_state(_four_near_zero(rng, 0.1))


@register_jitable
def _acrobot_step(state: State, action: int, rng: Any) -> Outcome:
    """One Runge–Kutta step. A trial ends when the tip is a link's length above the shoulder."""
    y: State = state[6], state[7], state[4], state[5]
    torque, dt = action - 1.0, 0.2
    first = _acrobot_rates(y, torque)
    second = _acrobot_rates(_moved(y, first, dt / 2), torque)
    third = _acrobot_rates(_moved(y, second, dt / 2), torque)
    fourth = _acrobot_rates(_moved(y, third, dt), torque)
    for rates, weight in (first, 1), (second, 2), (third, 2), (fourth, 1):
        y = _moved(y, rates, dt * weight / 6)
    high = -cos(y[0]) - cos(y[0] + y[1]) > 1
    return _acrobot_state(y), 0.0 if high else -1.0, high


_FUNCTIONS = {
    "MountainCar-v0": (_car_reset, _car_step),
    "CartPole-v1": (_pole_reset, _pole_step),
    "Acrobot-v1": (_acrobot_reset, _acrobot_step),
}


def compiled_copy(name: str) -> CompiledTask:
    """The task with this Gymnasium id, less its time limit."""
    with gym.make(name) as original:
        spaces: Any = original.observation_space, original.action_space
    return CompiledTask(*_FUNCTIONS[name], spaces[0], int(spaces[1].n))
