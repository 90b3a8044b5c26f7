"""How `tune` plays and scores a setting on the pendulum."""

from concurrent.futures import Executor
from dataclasses import dataclass

from stdrl_lib._support import checks
from stdrl_lib.experiments.pendulum._calls import MAX_TRIALS, run_settings
from stdrl_lib.experiments.pendulum._runs import Runs
from stdrl_lib.experiments.sarsa import SarsaObjective, Window
from stdrl_lib.experiments.search.objective import Entry, Measure
from stdrl_lib.experiments.stats import counted


@dataclass(frozen=True)
class OnThePendulum(SarsaObjective):
    """Runs of at most `trials` trials. With a `window`, only the trials in it are scored."""

    trials: int = 300
    window: Window | None = None

    def __post_init__(self) -> None:
        counted(self.window, checks.whole("trials", self.trials, 1, MAX_TRIALS))

    def measures(self) -> dict[str, Measure]:
        columns = counted(self.window, self.trials)
        standing = {"t_stand": Measure(lambda runs: runs.t_stand[:, columns], "max")}
        if self.window is not None:
            return standing
        soonest = {"n_success": Measure(lambda runs: runs.n_success, "min")}
        return soonest | standing | {"late": Measure(lambda runs: runs.late, "max")}

    def play(
        self, entries: list[Entry], measure: str | None, seed: int, pool: Executor
    ) -> list[Runs]:
        settings, runs = zip(*entries, strict=True)
        recorded = 0 if measure == "n_success" else self.trials  # so a run stops at its success
        return run_settings(
            settings, runs=runs, trials=recorded, cap=self.trials, seed=seed, executor=pool
        )
