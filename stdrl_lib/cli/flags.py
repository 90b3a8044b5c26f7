"""Command-line flags that several commands share."""

import argparse
import pkgutil
import sys
from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

from stdrl_lib._support.checks import InputError
from stdrl_lib.td.settings import Settings


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that every simulating command has."""
    parser.add_argument("--seed", type=int, default=0, help="random seed (default: 0)")
    parser.add_argument("--workers", type=int, help="cores to use (default: all)")
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write the results here")


def add_window(parser: argparse.ArgumentParser, text: str) -> None:
    parser.add_argument("--window", type=int, nargs=2, metavar=("FIRST", "LAST"), help=text)


def add_flags(
    parser: argparse.ArgumentParser,
    settings: Any,
    several: Collection[str] = (),
    omit: Collection[str] = (),
) -> None:
    """A flag for each field that has a help text. Those in `several` take a list of values."""
    group = parser.add_argument_group("model")
    for item in (x for x in fields(settings) if x.metadata.get("help") and x.name not in omit):
        group.add_argument(
            f"--{item.name.replace('_', '-')}",
            type=type(item.default),
            default=item.default,
            nargs="+" if item.name in several else None,
            choices=item.metadata.get("choices"),
            help=f"{item.metadata['help']} (default: {item.default})",
        )


def users_file(argument: str, name: str) -> dict[str, Path]:
    """Import the module of a name such as `my_module:thing`, and give its file, if it has one."""
    if ":" not in name:
        return {}
    sys.path.append(str(Path.cwd()))  # as `python` itself would
    try:
        file = getattr(pkgutil.resolve_name(name.split(":")[0]), "__file__", None)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{argument} cannot be imported: {error}") from None
    return {f"the module of {name}": Path(file)} if file else {}


def rule_named(name: str) -> Any:
    """A built-in name as it is, or the user's rule for a name such as `my_module:my_rule`."""
    try:
        return pkgutil.resolve_name(name) if users_file("rule", name) else name
    except (AttributeError, ValueError) as error:
        raise InputError(f"rule cannot be imported: {error}") from None


def keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The flags as keywords of the Python call. One value of a parameter is not a list."""
    options = {name: value for name, value in vars(args).items() if name not in ("command", "out")}
    for name in (item.name for item in fields(Settings)):
        if isinstance(options.get(name), list) and len(options[name]) == 1:
            [options[name]] = options[name]
    return options | ({"rule": rule_named(args.rule)} if "rule" in options else {})
