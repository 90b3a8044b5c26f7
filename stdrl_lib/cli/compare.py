"""`stdrl compare`: tune and compare learners on a Gymnasium task."""

import argparse
from pathlib import Path

from stdrl_lib._support import checks, files
from stdrl_lib._support.checks import InputError
from stdrl_lib.cli.flags import (
    add_flags,
    add_run_arguments,
    add_window,
    keywords,
    rule_named,
    users_file,
)
from stdrl_lib.experiments.compare import compare
from stdrl_lib.experiments.compare.methods import BUILT_IN, MECHANISM
from stdrl_lib.experiments.sarsa import TUNABLE
from stdrl_lib.td.settings import Learning

OTHERS = ", ".join(name for name in BUILT_IN if name not in ("constant", "replacing", MECHANISM))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("env", metavar="ENV_ID", help="such as MountainCar-v0, or my_module:MyTask-v0")
    add("--cells", type=int, nargs="+", help="for all dimensions or each (default: 10 or fewer)")
    add("--bounds", type=float, nargs="+", metavar="LOW HIGH", help="limits of each dimension")
    add("--max-steps", type=int, help="steps in a trial (default: the task's limit, or 1000)")
    add("--rules", nargs="+", default=[], help=f"more methods: {OTHERS}, or my_module:my_rule")
    add("--alphas", type=float, nargs="+", help="to try (default: 0.05 to 3.2)")
    add(
        "--tune-all",
        action="store_true",
        help="search the whole range of every rate of every method",
    )
    add(
        "--tuning-runs",
        type=int,
        default=8,
        help="runs for each setting that is tried (default: 8). With --tune-all, each method's "
        "search gets 100 times this many runs in all",
    )
    add("--runs", type=int, default=32, help="runs reported (default: 32)")
    add("--trials", type=int, default=200, help="trials in a run (default: 200)")
    add_window(parser, "take the mean return over these trials (default: all)")
    add("--plot", type=Path, metavar="FILE.png", help="(default: a new file named after the task)")
    add("--block", type=int, help="trials in each point of the plot (default: 20 points in all)")
    add_run_arguments(parser)
    add_flags(parser, Learning, several=TUNABLE, omit=("alpha", "rule"))
    parser.epilog = "Give --rho, --mu, --lam, --n0 or --power several values to have those tried."


def run(args: argparse.Namespace) -> None:
    options, inputs = keywords(args), users_file("env", args.env)
    for name in args.rules:
        inputs |= users_file("rule", name)
    plot = files.plot_path(options.pop("plot"), f"compare-{args.env}")
    files.check_outputs({"out": args.out, "plot": plot}, inputs)
    if (block := options.pop("block")) is not None:
        checks.whole("block", block)
    if args.bounds:
        if len(args.bounds) % 2:
            raise InputError("bounds must come in pairs, a low and a high for each dimension")
        options["bounds"] = list(zip(args.bounds[::2], args.bounds[1::2], strict=True))
    options["rules"] = {name: rule_named(name) for name in args.rules}
    found = compare(**options)
    if args.out:
        files.write_csv(args.out, found.frame())
    found.plot(block).save(plot)
    print(f"{found}\nThe plot is in {plot}")
