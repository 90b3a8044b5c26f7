"""`stdrl sweep`: N_success over a grid of parameters."""

import argparse
import json
from dataclasses import fields

from stdrl_lib._support import files, streams
from stdrl_lib.cli.flags import add_flags, add_run_arguments, add_window, keywords, users_file
from stdrl_lib.experiments.pendulum import sweep
from stdrl_lib.experiments.stats import mean
from stdrl_lib.td.settings import Settings

SWEPT = [item.name for item in fields(Settings) if item.name != "rule"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--trials", type=int, default=1000, help="cap on a run (default: 1000)")
    parser.add_argument("--runs", type=int, default=32, help="runs of each setting (default: 32)")
    add_window(parser, "also write the mean t_stand over these trials")
    add_run_arguments(parser)
    add_flags(parser, Settings, several=SWEPT)


def run(args: argparse.Namespace) -> None:
    beside = None
    if args.out and args.out.name and not streams.is_stream(args.out):
        beside = args.out.with_name(f"{args.out.name}.settings.json")
    outputs = {"out": args.out, "the settings beside out": beside}
    files.check_outputs(outputs, users_file("rule", args.rule))
    table = sweep(**keywords(args))
    if args.out:
        files.write_csv(args.out, table)
    if beside:
        settings = json.dumps(table.attrs | {"rule": args.rule}, indent=1)
        files.write(beside, f"{settings}\n".encode())
    swept = [name for name in table if name in SWEPT]
    summary = table.groupby(swept, sort=False, as_index=False).agg(
        n_success=("n_success", lambda runs: f"{mean(runs, 0):.1f}"),
        censored=("censored", "sum"),
        diverged=("diverged", "sum"),
    )
    print("Mean N_success, with its 95% interval where runs differ.")
    print(f"A censored run counts as {args.trials}.")
    print(summary.to_string(index=False))
