"""The results that the project holds on real animals, and the command that recomputes them.

    python -m stdrl_lib.book.rats.data FILE.mat

prints the contents of the file that `RESULTS` names for the species.
"""

import argparse
import json
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from stdrl_lib._support.checks import InputError
from stdrl_lib.book.rats import sources
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.fitting import Fits, fit_choices
from stdrl_lib.experiments.rat_data import SUMMARY
from stdrl_lib.experiments.stats import Estimate

RESULTS = {
    "rats": SUMMARY,
    "mice": Path(__file__).with_name("mice.json"),
    "monkeys": Path(__file__).with_name("monkeys.json"),
}


class Species(NamedTuple):
    """What is stored of one species. The rows of each `by_recording` are its units."""

    summary: dict[str, Any]  # the counts of sessions and trials, and each measure
    fits: Fits  # of the small models, to all the trials
    sample: Fits  # of those and the network, to the first recording of each unit


def stored(species: str) -> Species:
    figures = json.loads(RESULTS[species].read_bytes())
    whole, sample = (
        Fits(**fits | {"by_recording": pd.DataFrame(fits["by_recording"])})
        for fits in (figures["fits"], figures.get("sample", figures["fits"]))
    )
    return Species(figures["summary"], whole, sample)


def _summary(trials: pd.DataFrame) -> dict[str, Any]:
    def rounded(estimate: Estimate) -> list[float]:
        return [round(x, 4) for x in astuple(estimate)]

    summary = choices.summarise(trials)
    return {
        "sessions": summary.sessions,
        "trials": summary.trials,
        **{name: rounded(estimate) for name, estimate in summary.measures.items()},
        "after_change": [rounded(point) for point in summary.after_change],
    }


def _fitted(trials: pd.DataFrame, network: bool) -> dict[str, Any]:
    found = fit_choices(trials, network)
    by_unit = found.by_recording.groupby(trials.groupby("session").unit.first()).sum()
    return vars(found) | {"by_recording": by_unit.round(2).to_dict("list")}


def recompute(path: Path) -> dict[str, Any]:
    """The stored results, from an original file. The network is too slow for all of a large one."""
    species, trials = sources.read(path)
    sample = trials[trials.session == trials.groupby("unit").session.transform("min")]
    found = {"source": sources.SOURCES[species], "summary": _summary(trials)}
    if len(sample) == len(trials):
        return found | {"fits": _fitted(trials, network=True)}
    return found | {"fits": _fitted(trials, network=False), "sample": _fitted(sample, network=True)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Recompute the results on one species.")
    names = (Path(source["file"]).name for source in sources.SOURCES.values())
    parser.add_argument("file", type=Path, help=f"one of {', '.join(names)}")
    try:
        figures = recompute(parser.parse_args().file)
    except (InputError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    print("{\n" + ",\n".join(f'"{k}": {json.dumps(v)}' for k, v in figures.items()) + "\n}")
