"""What a comparison found, as numbers, tables and text."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd

from stdrl_lib._support import checks
from stdrl_lib._support.files import as_text
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.compare.methods import MECHANISM
from stdrl_lib.experiments.compare.objective import OnATask
from stdrl_lib.experiments.sarsa import OF_A_COUNT, TUNABLE
from stdrl_lib.experiments.search.grids import is_grid
from stdrl_lib.experiments.search.ranges import SYMBOLS, Axis
from stdrl_lib.experiments.search.search import Tuned
from stdrl_lib.figures.compare import comparison
from stdrl_lib.figures.style import Plot
from stdrl_lib.td.settings import Learning

UNREPEATABLE = (
    "These results cannot be repeated: a run gave other returns when it was played again. The task "
    "or a rule ignores its seed, or keeps state outside itself."
)
NO_REWARD = (
    "No reward was ever seen, so there was nothing to learn. Give the agent more trials or more "
    "steps in each, or check the task's rewards."
)


def _in_ascii(text: str) -> str:
    """Text with the parameters' symbols spelt out, such as alpha for α."""
    for name, symbol in SYMBOLS.items():
        if not symbol.isascii():
            text = text.replace(symbol, name)
    return text


def _listed(parameters: dict[str, Any]) -> str:
    return ", ".join(f"{k} {'an array' if np.ndim(x) else x}" for k, x in parameters.items())


@dataclass(frozen=True)
class Comparison:
    """What `compare` found. Printing it says what was held fixed, and gives its table.

    In its tables, a name that a spreadsheet would take for a formula starts with an apostrophe.

    Attributes:
        returns (dict[str, numpy.ndarray]): Each method's returns, with shape (runs, trials).
        diverged (dict[str, int]): How many of each method's reported runs diverged.

    Example:
        >>> from stdrl_lib import compare
        >>> found = compare("FrozenLake-v1", alphas=[0.1, 0.4], runs=4, trials=50)
        >>> found.returns["depression"].shape, found.q_table("depression").shape
        ((4, 50), (16, 4))
        >>> lead = found.gain("depression", over="replacing traces")
        >>> best, alpha = found.learning["depression"], found.alpha["depression"]
        >>> at_an_edge, searched, summary = found.edges, found.tuning, found.table
        >>> found.frame().to_csv("returns.csv")
        >>> found.plot().save("returns.png")
    """

    returns: dict[str, np.ndarray]
    diverged: dict[str, int]
    _tuned: dict[str, Tuned] = field(repr=False)
    _tasks: dict[str, OnATask] = field(repr=False)
    _seed: int = field(repr=False)
    _about_task: str = field(repr=False)
    _repeats: bool = field(repr=False)

    @property
    def learning(self) -> dict[str, Learning]:
        """Each method's parameters, with the tuned ones at their best values."""
        return {name: tuned.best for name, tuned in self._tuned.items()}

    @property
    def alpha(self) -> dict[str, float]:
        """Each method's best α."""
        return {name: best.alpha for name, best in self.learning.items()}

    @property
    def edges(self) -> dict[str, list[str]]:
        """Each method's parameters whose best value was the lowest or the highest one tried."""
        return {name: tuned.edges for name, tuned in self._tuned.items()}

    @property
    def _axes(self) -> dict[str, Axis]:
        """What was tried for each parameter that any method tuned."""
        found = {k: x for tuned in self._tuned.values() for k, x in tuned._search.axes.items()}
        return {name: found[name] for name in TUNABLE if name in found}

    @property
    def _symbols(self) -> dict[str, str]:
        return {name: SYMBOLS[name] for name in ["alpha", *self._axes]}

    def _means(self, method: str) -> np.ndarray:
        """Each run's mean return, over the trials that count."""
        task = self._tasks[method]
        return self.returns[method][:, stats.counted(task.window, task.trials)].mean(axis=1)

    @property
    def tuning(self) -> pd.DataFrame:
        """A row for each setting tried.

        The columns are `method`, the tuned parameters, `mean_return`, `diverged`, `runs`, and
        `round`, which counts from 1.
        """
        tables = []
        for method, tuned in self._tuned.items():
            held = {k: getattr(tuned.best, k) for k in self._symbols if k not in tuned.values}
            tables.append(tuned.tried.assign(method=as_text(method), **held))
        table = pd.concat(tables, ignore_index=True).rename(columns={"score": "mean_return"})
        return table[["method", *self._symbols, "mean_return", "diverged", "runs", "round"]]

    def gain(self, method: str = MECHANISM, over: str | None = None) -> stats.Estimate:
        """One method's mean return less another's, over the trials of the `window` if there is one.

        Args:
            method: The name of a method.
            over: The name of another. By default it is the first, which is the constant rate
                unless you passed `methods`.

        Returns:
            The difference, with Welch's 95% interval.
        """
        over = next(iter(self.returns)) if over is None else over
        checks.one_of("method", method, self.returns)
        checks.one_of("over", over, self.returns)
        return stats.difference(*(self._means(name) for name in (method, over)))

    def q_table(self, method: str = MECHANISM, run: int = 0) -> np.ndarray:
        """The values that one reported run learned. The run is played again to get them.

        Args:
            method: The name of a method.
            run: Its row in `returns`, from 0.

        Returns:
            An array with shape (states, actions). States are numbered as by a `Grid` with the same
            `cells` and `bounds`.
        """
        checks.one_of("method", method, self.returns)
        run = checks.whole("run", run, 0, len(self.returns[method]) - 1)
        again = self._tasks[method].again(self.learning[method], self._seed, run)
        if not np.array_equal(again.returns, self.returns[method][run]):
            raise checks.InputError(
                f"run {run} cannot be repeated: its task or rule ignores its seed, or has changed"
            )
        return again.q

    @property
    def table(self) -> pd.DataFrame:
        """A row for each method, with its best values, and an `Estimate` for each figure.

        `late return` is over the last fifth of the trials, and `gain` is over the first method.
        """
        return pd.DataFrame(
            {"method": as_text(method)}
            | {symbol: self._tuned[method].shown(name) for name, symbol in self._symbols.items()}
            | {
                "mean return": stats.mean(self._means(method)),
                "late return": stats.mean(stats.late(returns)),
                "gain": self.gain(method) if row else "",
                "diverged": f"{self.diverged[method]} of {len(returns)}",
            }
            for row, (method, returns) in enumerate(self.returns.items())
        )

    def frame(self) -> pd.DataFrame:
        """The reported trials as one table.

        Returns:
            A row for each trial, with `method`, `alpha`, `run` (from 0), `trial` (from 1) and
            `return`.
        """
        returns = np.array(list(self.returns.values()))
        method, run, trial = np.indices(returns.shape).reshape(3, -1)
        names = np.array([as_text(name) for name in self.returns], object)
        columns = {"method": names[method], "alpha": np.take(list(self.alpha.values()), method)}
        columns |= {"run": run, "trial": trial + 1, "return": returns.ravel()}
        return pd.DataFrame(columns, copy=False)

    def plot(self, block: int | None = None) -> Plot:
        """Draw the comparison.

        Args:
            block: How many trials are averaged into each point of a learning curve. With 1, every
                trial is shown, as a task that changes needs. By default there are 20 points.

        Returns:
            The tuning curves against α, beside the learning curves.
        """
        trials = np.arange(next(iter(self.returns.values())).shape[1])
        if block is None:
            blocks = np.array_split(trials, min(len(trials), 20))
        else:
            size = checks.whole("block", block)
            blocks = np.split(trials, range(size, len(trials), size))
        curves = {
            name: stats.band(np.transpose([returns[:, part].mean(axis=1) for part in blocks]))
            for name, returns in self.returns.items()
        }
        middles = np.array([part.mean() + 1 for part in blocks])
        return comparison(middles, curves, self.tuning, self.alpha, is_grid(self._axes))

    def _about_fixed(self) -> list[str]:
        """What was held fixed, and where a method differs from that."""
        first, axes = next(iter(self.learning.values())), self._axes
        has_count = any(OF_A_COUNT - self._tasks[k].unused(x) for k, x in self.learning.items())
        unsaid = axes.keys() if has_count else axes.keys() | OF_A_COUNT
        shared = {x.name: getattr(first, x.name) for x in fields(Learning) if x.name not in unsaid}
        notes = [f"Held fixed: {_listed(shared)}."]
        for method, best in self.learning.items():
            differing = [name for name in shared if getattr(best, name) != shared[name]]
            free = self._tuned[method].values.keys() | self._tasks[method].unused(best)
            held = [name for name in axes if name not in free]
            own = {name: getattr(best, name) for name in held + differing}
            if own := own | getattr(best.rule, "parameters", {}):
                notes.append(f"  but for {method}: {_listed(own)}.")
        return notes

    def _about_runs(self) -> list[str]:
        """What the means are taken over, and what was tuned."""
        window = next(iter(self._tasks.values())).window
        trials = f" Mean returns are over trials {window[0]} to {window[1]}." if window else ""
        notes = [f"Means over runs, with 95% intervals.{trials}", self._about_task]
        if self._axes:
            budget = max(tuned.tried.runs.sum() for tuned in self._tuned.values())
            tried = "; ".join(f"{name} {axis}" for name, axis in self._axes.items())
            notes.append(f"Tuned, on {budget:,} other runs for each method: {tried}.")
        return notes

    def _cautions(self) -> list[str]:
        """Reasons not to take the table as it stands."""
        notes = [] if self._repeats else [UNREPEATABLE]
        returns, scores = np.array(list(self.returns.values())), self.tuning.mean_return
        if not (returns.any() or scores.any()):
            notes.append(NO_REWARD)
        elif np.ptp(returns) == 0 and scores.nunique() <= 1:
            notes.append("Every trial had the same return, so the methods cannot be told apart.")
        elif any(self.edges.values()):
            notes.append("A best value marked (edge) ends its range: widen it, and run again.")
        return notes

    def __str__(self) -> str:
        """The whole report. Greek letters are spelt out, since some consoles cannot show them."""
        table = self.table.rename(columns={symbol: name for name, symbol in SYMBOLS.items()})
        table["method"] = [_in_ascii(name) for name in self.returns]
        lines = [*self._about_fixed(), table.to_string(index=False)]
        lines += [*self._about_runs(), *self._cautions()]
        return _in_ascii("\n".join(lines))
