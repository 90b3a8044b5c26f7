"""`stdrl compare`"""

import argparse
from pathlib import Path

import stdrl_lib
from stdrl_lib._support.checks import InputError
from stdrl_lib.cli import add_run_arguments
from stdrl_lib.cli.flags import add_flags, keywords
from stdrl_lib.td.settings import Learning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("env", metavar="ENV_ID", help="such as MountainCar-v0, or my_module:MyTask-v0")
    add(
        "--cells",
        type=int,
        nargs="+",
        default=[10],
        help="for all dimensions or each (default: 10)",
    )
    add("--bounds", type=float, nargs="+", metavar="LOW HIGH", help="limits of each dimension")
    add("--max-steps", type=int, help="steps in a trial (default: the task's limit, or 1000)")
    add("--alphas", type=float, nargs="+", default=argparse.SUPPRESS, help="rates to try")
    add("--tuning-runs", type=int, default=8, help="runs for each rate (default: 8)")
    add("--runs", type=int, default=32, help="runs reported (default: 32)")
    add("--trials", type=int, default=200, help="trials in a run (default: 200)")
    add("--plot", type=Path, metavar="FILE.png", help="(default: a new file named after the task)")
    add_run_arguments(parser)
    add_flags(parser, Learning, omit=("alpha", "rule"))


def run(args: argparse.Namespace) -> None:
    from stdrl_lib._support import files

    options = keywords(args)
    plot = files.plot_path(options.pop("plot"), f"compare-{args.env}")
    files.check_writable("out", args.out)
    if args.bounds:
        if len(args.bounds) % 2:
            raise InputError("bounds must come in pairs, a low and a high for each dimension")
        options["bounds"] = list(zip(args.bounds[::2], args.bounds[1::2], strict=True))
    options["cells"] = args.cells[0] if len(args.cells) == 1 else args.cells
    found = stdrl_lib.compare(**options)
    print(f"{found}\nMeans over runs, with 95% intervals. The plot is in {plot}")
    if args.out:
        files.write_csv(args.out, found.frame())
    found.plot().save(plot)
