"""`stdrl choices`: summarise a file of two-armed bandit trials."""

import argparse
import json
import math
from pathlib import Path

from stdrl_lib._support import files
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.choice_file import read_choices
from stdrl_lib.experiments.rat_data import ito_doya
from stdrl_lib.figures.choices import comparison
from stdrl_lib.figures.style import DATA, MECHANISM


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE.csv",
        help="up to 50 MB, with the columns session, trial, p_left, p_right, choice (left or "
        "right) and reward (0 or 1); or with p_arm1 and p_arm2, and choice as 1 or 2",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON, and draw no plot")
    output.add_argument(
        "--plot",
        type=Path,
        metavar="FILE.png",
        help="a png, pdf or svg file (default: a new FILE-choices.png in the current folder)",
    )


def run(args: argparse.Namespace) -> None:
    if args.json:
        trials = read_choices(args.file)
        shares = {k: None if math.isnan(x) else x for k, x in choices.events(trials).mean().items()}
        print(json.dumps({"trials": len(trials)} | shares))
        return
    plot = files.plot_path(args.plot, f"{args.file.stem}-choices")
    files.check_outputs({"plot": plot}, {"the file of choices": args.file})
    trials = read_choices(args.file)
    shown = {"this file": choices.summarise(trials), "Ito and Doya's rats": ito_doya("even")}
    comparison(shown, [MECHANISM, DATA]).save(plot)
    print(f"{choices.report(trials)}\nThe plot is in {plot}")
