"""`stdrl sweep`"""

import argparse
import json

import stdrl_lib
from stdrl_lib.cli import add_run_arguments
from stdrl_lib.cli.flags import add_flags, keywords
from stdrl_lib.td.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--trials", type=int, default=1000, help="cap on a run (default: 1000)")
    parser.add_argument("--runs", type=int, default=32, help="runs of each pair (default: 32)")
    add_run_arguments(parser)
    add_flags(parser, Settings, several=("rho", "alpha"))


def run(args: argparse.Namespace) -> None:
    from stdrl_lib._support import files
    from stdrl_lib.experiments.stats import mean

    files.check_writable("out", args.out)
    beside = args.out and args.out.with_name(f"{args.out.name}.settings.json")
    files.check_writable("out", beside)
    table = stdrl_lib.sweep(**keywords(args))
    if args.out:
        files.write_csv(args.out, table)
        files.write(beside, json.dumps(table.attrs, indent=1).encode() + b"\n")
    summary = table.groupby(["rho", "alpha"], sort=False, as_index=False).agg(
        n_success=("n_success", lambda runs: f"{mean(runs, 0):.1f}"),
        censored=("censored", "sum"),
        diverged=("diverged", "sum"),
    )
    print(f"Mean N_success with its 95% interval. A censored run counts as {args.trials}.")
    print(summary.to_string(index=False))
