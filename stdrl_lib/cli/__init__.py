"""The `stdrl` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import io
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from stdrl_lib import __version__
from stdrl_lib._support.checks import InputError

COMMANDS = {
    "pendulum": "train Sarsa(lambda) with depression on the pendulum",
    "sweep": "measure N_success over a grid of rho and alpha",
    "compare": "tune and compare with and without depression on a Gymnasium task",
    "bandit": "run the spiking basal ganglia on a two-armed bandit",
    "choices": "summarise a file of two-armed bandit choices",
    "claims": "compare a rerun's claims.json with a published one",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that every simulating command has."""
    parser.add_argument("--seed", type=int, default=0, help="random seed (default: 0)")
    parser.add_argument("--workers", type=int, help="cores to use (default: all)")
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write the results here")


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand. Only that one is imported, so `--help` answers at once."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    parser = _Parser(prog="stdrl", description="Reinforcement learning with synaptic mechanisms.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv[:1] == [name]:
            module = import_module(f"stdrl_lib.cli.{name}")
            module.add_arguments(command)
    args = parser.parse_args(argv)
    try:
        return module.run(args) or 0
    except (InputError, OSError) as error:
        print(f"stdrl {args.command}: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted. The same command resumes from the cache.", file=sys.stderr)
        return 130
