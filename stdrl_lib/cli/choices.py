"""`stdrl choices`: summarise a file of two-armed bandit trials, and fit models to it."""

import argparse
import json
import math
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np

from stdrl_lib._support import files
from stdrl_lib._support.checks import InputError
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.choice_file import read_choices
from stdrl_lib.experiments.fitting import Fits, fit_choices
from stdrl_lib.experiments.rat_data import ito_doya
from stdrl_lib.figures.choices import Chooser, comparison
from stdrl_lib.figures.style import DATA, MECHANISM, Plot

ROLES = "session", "trial", "choice", "reward", "chances", "arms", "ignore"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    file = add("file", type=Path, metavar="FILE", help="text or .xlsx, with a row for each trial")
    file.required = False  # `_find_file` requires it
    add("--session", nargs="+", metavar="COL", help="tells recordings apart (default: session)")
    add("--trial", metavar="COL", help="trial numbers (default: trial, or the order of the rows)")
    add("--choice", default="choice", metavar="COL", help="any two values (default: choice)")
    add(
        "--reward",
        nargs="+",
        default=["reward"],
        metavar="COL",
        help="positive for a win; one column, or one for each arm (default: reward)",
    )
    add("--chances", nargs=2, metavar="COL", help="of each arm's reward (default: p_left p_right)")
    add("--arms", nargs=2, metavar=("A", "B"), help="the choices, in the order of their columns")
    add("--ignore", nargs="+", metavar="COL", help="leave unread, as a trial that numbers blocks")
    add("--fit", action="store_true", help="fit six small models, and plot their scores")
    add("--network", action="store_true", help="fit the spiking rat as well, which is slow")
    output = parser.add_mutually_exclusive_group().add_argument
    output("--json", action="store_true", help="print JSON, and draw no plot")
    output("--plot", type=Path, metavar="FILE.png", help="(default: a new FILE-choices.png here)")


def _find_file(args: argparse.Namespace) -> None:
    """Take the file back from a flag of several columns, as in `--reward water mice.csv`."""
    for names in args.reward, args.session, args.ignore:
        if args.file is None and names and len(names) > 1 and Path(names[-1]).exists():
            args.file = Path(names.pop())
    if args.file is None:
        raise InputError("FILE is required: name a file of choices that exists")


def _or_null(number: float) -> float | None:
    return None if math.isnan(number) else number


def _as_json(fits: Fits, model: str) -> dict[str, Any]:
    score = fits.held_out(model)
    return {
        "parameters": {name: _or_null(x) for name, x in fits.parameters[model].items()},
        "at_bound": fits.at_bound[model],
        "log_likelihood": fits.log_likelihood[model],
        "held_out": score.value,
        "held_out_interval": [_or_null(score.low), _or_null(score.high)],
    }


def _comparison(summaries: dict[str, choices.Summary]) -> Plot:
    measures = {name: choices.MEASURES[name] for name in ("better_arm", "win_stay", "lose_switch")}
    choosers = {
        label: Chooser(
            measures=np.array([astuple(summary.measures[name]) for name in measures]),
            after_change=np.array([astuple(point) for point in summary.after_change]),
        )
        for label, summary in summaries.items()
    }
    return comparison(choosers, measures, [MECHANISM, DATA])


def run(args: argparse.Namespace) -> None:
    _find_file(args)
    plot = None if args.json else files.plot_path(args.plot, f"{args.file.stem}-choices")
    files.check_outputs({"plot": plot}, {"the file of choices": args.file})
    trials = read_choices(args.file, **{role: getattr(args, role) for role in ROLES})
    fits = fit_choices(trials, args.network) if args.fit or args.network else None
    if plot is None:
        found = {"trials": len(trials), "sessions": trials.session.nunique()} | trials.attrs
        found |= {name: _or_null(x.value) for name, x in choices.measures(trials).items()}
        if fits:
            found["fits"] = {model: _as_json(fits, model) for model in fits.parameters}
        print(json.dumps(found))
        return
    shown = {"this file": choices.summarise(trials), "Ito and Doya's rats": ito_doya()}
    (fits.plot() if fits else _comparison(shown)).save(plot)
    print(trials.attrs["read"])
    print(f"Missed trials, left out: {trials.attrs['missed']:,}.", end=" ")
    print(f"Rows that are not trials, skipped: {trials.attrs['skipped']:,}.")
    print(choices.report(trials))
    if fits:
        print(f"\n{fits}")
    print(f"The plot is in {plot}")
