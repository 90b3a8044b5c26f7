"""The experiments behind Kubota's two figures."""

from dataclasses import dataclass

import numpy as np

from stdrl_lib._support import checks
from stdrl_lib.book.tuning import REPORT_SEED, TUNING_SEED, alpha_grid, soonest
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs, run_settings
from stdrl_lib.td.settings import Settings

RHOS = tuple(tenths / 10 for tenths in range(1, 11))
THRESHOLD = 250  # Fig. 2C's bound on N_success
TRIALS = 300  # in a learning curve


@dataclass(frozen=True)
class Design:
    """The sizes of the experiments."""

    alphas: tuple[float, ...]
    fine_alphas: tuple[float, ...]  # for ρ = 1, whose curve only just crosses the threshold
    runs: int  # at each point of the map
    report_runs: int
    cap: int


DESIGNS = {
    "paper": Design(alpha_grid(0.025, 3.2, 2), alpha_grid(0.025, 0.2, 4), 32, 128, 1000),
    "smoke": Design(alpha_grid(0.025, 3.2, 1), alpha_grid(0.05, 0.1, 2), 2, 8, 400),
}


def design(scale: str) -> Design:
    """The sizes at `paper` or `smoke` scale."""
    checks.one_of("scale", scale, DESIGNS)
    return DESIGNS[scale]


def _curves(rhos: tuple[float, ...], plan: Design) -> dict[tuple[float, float], Runs]:
    grid = [Settings(rho=rho, alpha=alpha) for rho in rhos for alpha in plan.alphas]
    found = run_settings(grid, runs=plan.runs, trials=TRIALS, cap=plan.cap, seed=TUNING_SEED)
    return {(runs.settings.rho, runs.settings.alpha): runs for runs in found}


def landscape(scale: str) -> dict[tuple[float, float], Runs]:
    """Fig. 2A: the runs at every (ρ, α), on the tuning seed, with their learning curves."""
    return _curves(RHOS, design(scale))


def _best_alpha(points: dict[tuple[float, float], Runs], rho: float) -> float:
    return min((soonest(runs), a) for (r, a), runs in points.items() if r == rho)[1]


def tuned_baseline(scale: str) -> float:
    """The α with the lowest mean N_success when there is no depression."""
    return _best_alpha(_curves((1.0,), design(scale)), 1.0)


def _report(grid: list[Settings], plan: Design, trials: int = 0, repeat: int = 1) -> list[Runs]:
    runs = plan.report_runs * repeat
    return run_settings(grid, runs=runs, trials=trials, cap=plan.cap, seed=REPORT_SEED)


def figure1(scale: str) -> list[Runs]:
    """Table 1, then Table 1 without depression, then the tuned baseline."""
    grid = [Settings(), Settings(rho=1), Settings(rho=1, alpha=tuned_baseline(scale))]
    return _report(grid, design(scale), TRIALS)


def best(scale: str) -> dict[float, Runs]:
    """Fig. 2B: fresh runs at each ρ's best α."""
    points = landscape(scale)
    grid = [Settings(rho=rho, alpha=_best_alpha(points, rho)) for rho in RHOS]
    return dict(zip(RHOS, _report(grid, design(scale), repeat=2), strict=True))


def ends(scale: str) -> dict[float, list[Runs]]:
    """Each ρ's runs at both ends of the α grid: more, fresh ones if an end is near the best."""
    plan, points = design(scale), landscape(scale)

    def measured(runs: Runs, least: float) -> Runs:
        clear = stats.mean(runs.n_success).low > 1.1 * least
        return runs if clear else _report([runs.settings], plan, repeat=2)[0]

    both = plan.alphas[0], plan.alphas[-1]
    return {
        rho: [measured(points[rho, alpha], runs.n_success.mean()) for alpha in both]
        for rho, runs in best(scale).items()
    }


def refined(scale: str) -> dict[float, dict[float, np.ndarray]]:
    """Fig. 2C: each run's N_success by ρ and α. Points near the threshold get more, fresh runs."""
    plan, points = design(scale), landscape(scale)
    curves = {rho: {a: points[rho, a].n_success for a in plan.alphas} for rho in RHOS}
    near = []
    for rho in RHOS[:-1]:
        means = np.array([n.mean() for n in curves[rho].values()])
        crossings = np.flatnonzero(np.diff(means < THRESHOLD))
        chosen = {*crossings, *crossings + 1, *np.flatnonzero(abs(means / THRESHOLD - 1) < 0.1)}
        near += [Settings(rho=rho, alpha=plan.alphas[i]) for i in sorted(chosen)]
    fine = [Settings(rho=1, alpha=alpha) for alpha in plan.fine_alphas]
    for runs in _report(near, plan) + _report(fine, plan, repeat=2):
        curves[runs.settings.rho][runs.settings.alpha] = runs.n_success
    return {rho: dict(sorted(curve.items())) for rho, curve in curves.items()}


def useful_range(alphas: np.ndarray, means: np.ndarray) -> tuple[float, float] | None:
    """α_L and α_U: the outermost crossings of the threshold, interpolated in log α.

    There are none if the curve never dips under it. One that ends under it is cut at that end.
    """
    under = np.flatnonzero(means < THRESHOLD)
    if not under.size:
        return None

    def crossing(inside: int, outside: int) -> float:
        pair = [inside, outside if 0 <= outside < len(means) else inside]
        return float(np.exp(np.interp(THRESHOLD, means[pair], np.log(alphas[pair]))))

    return crossing(under[0], under[0] - 1), crossing(under[-1], under[-1] + 1)


def range_ratios(curve: dict[float, np.ndarray], rho: float) -> np.ndarray:
    """α_U/α_L, or 1 where there is no range: first as measured, then for resampled runs."""
    rng, alphas = np.random.default_rng(round(10 * rho)), np.array(list(curve))
    means = [stats.redrawn(n_success, rng) for n_success in curve.values()]
    limits = [useful_range(alphas, row) or (1, 1) for row in np.transpose(means)]
    return np.array([upper / lower for lower, upper in limits])
