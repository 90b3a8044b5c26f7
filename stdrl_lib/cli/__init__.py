"""The `stdrl` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import gc
import io
import os
import re
import sys
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any, NoReturn

from stdrl_lib._support import streams
from stdrl_lib._support.checks import InputError
from stdrl_lib._support.version import VERSION

COMMANDS = {
    "pendulum": "train Sarsa(lambda) with depression on the pendulum",
    "sweep": "measure N_success over a grid of parameters",
    "compare": "tune and compare with and without depression on a Gymnasium task",
    "bandit": "run the spiking basal ganglia on a two-armed bandit",
    "choices": "summarise a file of two-armed bandit choices",
    "claims": "compare a rerun's claims.json with a published one",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # as in Python 3.14, for -7e-2

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def _run(argv: list[str]) -> int:
    """Only the chosen command is imported, so `--help` answers at once."""
    parser = _Parser(prog="stdrl", description="Reinforcement learning with synaptic mechanisms.")
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv[:1] == [name]:
            module = import_module(f"stdrl_lib.cli.{name}")
            module.add_arguments(command)
    args = parser.parse_args(argv)
    out = getattr(args, "out", None)
    piped = out and streams.descriptor(out) == streams.STANDARD_OUTPUT
    with redirect_stdout(sys.stderr if piped else sys.stdout):  # the summary keeps out of the data
        return module.run(args) or 0


def _in_flags(message: str) -> str:
    """The library's advice names an argument as `max_steps`, which here is --max-steps."""
    return re.sub(r"(?<=\s)`([a-z_]+)`", lambda name: f"--{name[1].replace('_', '-')}", message)


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        try:
            return _run(argv)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough, as `head` has
        os.dup2(os.open(os.devnull, os.O_WRONLY), streams.STANDARD_OUTPUT)
        return 141
    except (InputError, OSError) as error:
        print(f"stdrl {argv[0]}: error: {_in_flags(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted. Finished runs stay in the cache.", file=sys.stderr, flush=True)
    gc.collect()  # which frees the workers' semaphores
    os._exit(130)  # an ordinary exit would wait for a thread that is still compiling
