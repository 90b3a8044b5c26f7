"""`stdrl pendulum`: train agents on the swing-up."""

import argparse

from stdrl_lib._support import files
from stdrl_lib.cli.flags import add_flags, add_run_arguments, keywords, users_file
from stdrl_lib.experiments.pendulum import pendulum
from stdrl_lib.experiments.stats import mean
from stdrl_lib.td.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--trials", type=int, default=300, help="trials in a run (default: 300)")
    parser.add_argument("--runs", type=int, default=32, help="independent runs (default: 32)")
    add_run_arguments(parser)
    add_flags(parser, Settings)


def run(args: argparse.Namespace) -> None:
    files.check_outputs({"out": args.out}, users_file("rule", args.rule))
    runs = pendulum(**keywords(args))
    if args.out:
        files.write_csv(args.out, runs.frame())
    bound = " (a lower bound)" if runs.censored.any() else ""
    print(
        f"rho {args.rho:g}, alpha {args.alpha:g}, runs {args.runs}, trials {args.trials}",
        "Means, with 95% intervals where runs differ:",
        f"N_success            {mean(runs.n_success, 0):.1f}{bound}",
        f"T_stand, all trials  {mean(runs.t_stand.mean(axis=1), 0):.2f} s",
        f"T_stand, last fifth  {mean(runs.late, 0):.2f} s",
        f"censored             {runs.censored.sum()} of {args.runs} (no tenth success)",
        f"diverged             {runs.diverged.sum()} of {args.runs} (stopped: T_stand is then 0)",
        sep="\n",
    )
