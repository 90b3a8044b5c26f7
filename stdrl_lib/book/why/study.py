"""Experiments that Kubota did not run: other readings, rival methods, and other grids."""

from dataclasses import replace

from stdrl_lib.book.tuning import Budget, tuned
from stdrl_lib.experiments.pendulum import Runs
from stdrl_lib.td.settings import Settings

METHODS = {
    "constant α": Settings(rho=1),
    "depression": Settings(),
    "replacing": Settings(rho=1, traces="replacing"),
    "replacing + depression": Settings(traces="replacing"),
    "true online": Settings(rho=1, traces="true-online"),
    "count-based": Settings(rule="count"),
    "α-bound": Settings(rule="bound"),
    "shuffled d": Settings(rule="shuffled"),
    "global d": Settings(rule="global"),
    "λ = 0": Settings(rho=1, lam=0),
    "λ = 0 + depression": Settings(lam=0),
}
THREE = "constant α", "depression", "replacing"


def with_step(settings: Settings, dt: float) -> Settings:
    """Another time step, with the discount, the trace and recovery as fast per second as before."""
    k = dt / settings.dt
    return replace(
        settings, dt=dt, gamma=settings.gamma**k, lam=settings.lam**k, mu=settings.mu * k
    )


def grids(plan: Budget, cells: list[int]) -> dict[tuple[str, float], Runs]:
    """Three methods on grids from coarse to fine."""
    methods = {(name, float(n)): replace(METHODS[name], cells=n) for name in THREE for n in cells}
    return tuned(methods, plan, curves=True)


def time_steps(plan: Budget, steps: list[float]) -> dict[tuple[str, float], Runs]:
    """Three methods at several time steps, and depression with ρ also as strong per second."""
    methods = {(name, dt): with_step(METHODS[name], dt) for name in THREE for dt in steps}
    for dt in steps:
        rho = Settings.rho ** (dt / Settings.dt)
        methods["depression, ρ rescaled", dt] = with_step(Settings(rho=rho), dt)
    return tuned(methods, plan)


def recovery_rates(plan: Budget, rates: list[float]) -> dict[tuple[str, float], Runs]:
    """Depression at several μ."""
    return tuned({("depression", mu): Settings(mu=mu) for mu in rates}, plan)
