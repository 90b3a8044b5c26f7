"""The experiments behind Kubota's two figures."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import bootstrap

from stdrl_lib._support import checks
from stdrl_lib.book.tuning import REPORT_SEED, TUNING_SEED, alpha_grid, soonest
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs, run_settings
from stdrl_lib.td.settings import Settings

RHOS = tuple(tenths / 10 for tenths in range(1, 11))
THRESHOLD = 250  # Fig. 2C's bound on N_success
TRIALS = 300  # in a learning curve
Curve = dict[float, np.ndarray]  # each run's N_success, by α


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
        lowest = np.fmax(stats.mean(runs.n_success).low, runs.n_success.min())
        clear = lowest > 1.1 * least
        return runs if clear else _report([runs.settings], plan, repeat=2)[0]

    both = plan.alphas[0], plan.alphas[-1]
    return {
        rho: [measured(points[rho, alpha], runs.n_success.mean()) for alpha in both]
        for rho, runs in best(scale).items()
    }


def refined(scale: str) -> dict[float, Curve]:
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


def _width(alphas: np.ndarray, means: np.ndarray) -> float:
    lower, upper = useful_range(alphas, means) or (1, 1)
    return upper / lower


def range_ratio(curve: Curve, over: Curve | None = None) -> stats.Estimate:
    """α_U/α_L, or 1 where there is no range. With `over`, it is divided by that curve's.

    A crossing can appear or vanish with a few runs, so the interval is a percentile bootstrap.
    """
    alphas, other_alphas = np.array(list(curve)), np.array(list(over or {}))

    def ratio(*samples: np.ndarray, axis: int = -1) -> np.ndarray:
        means = np.stack([sample.mean(axis=axis) for sample in samples], axis=-1)
        rows = [np.split(row, [len(alphas)]) for row in np.atleast_2d(means)]
        found = [_width(alphas, own) / _width(other_alphas, other) for own, other in rows]
        return np.reshape(found, means.shape[:-1])

    samples = [*curve.values(), *(over or {}).values()]
    options = {"n_resamples": 1000, "method": "percentile", "rng": np.random.default_rng(0)}
    low, high = bootstrap(samples, ratio, vectorized=True, **options).confidence_interval
    value = float(ratio(*samples))
    return stats.Estimate(value, float(low), float(high)) if low < high else stats.Estimate(value)
