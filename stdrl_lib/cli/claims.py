"""`stdrl claims`"""

import argparse
import json
from pathlib import Path
from typing import Any

from stdrl_lib._support.checks import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("published", type=Path, help="the published claims.json")
    parser.add_argument(
        "rerun",
        type=Path,
        nargs="?",
        default=Path("_build/html/claims.json"),
        help="yours (default: %(default)s)",
    )
    parser.epilog = (
        "Exits with 1 if a verdict or criterion differs, or a claim is in one file only."
    )


def _read(path: Path) -> dict[str, dict[str, Any]]:
    from stdrl_lib.experiments.stats import Estimate

    try:
        rows = json.loads(path.read_bytes())
        claims = {
            row["id"]: {key: str(row[key]) for key in ("verdict", "criterion", "scale")}
            | {"estimate": Estimate(*map(float, [row["estimate"], *row["interval"]]))}
            for row in rows
        }
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is not a claims file: {type(error).__name__}: {error}") from None
    if not claims or len(claims) != len(rows):
        raise InputError(f"{path} is not a claims file: it is empty, or repeats an id")
    if any(claim["scale"] != "paper" for claim in claims.values()):
        raise InputError(f"{path} is from a smoke build, which is not valid for verdicts")
    return claims


def _difference(old: dict[str, Any] | None, new: dict[str, Any] | None) -> str:
    if not (old and new):
        return f"only in the {'published file' if old else 'rerun'}"
    if old["criterion"] != new["criterion"]:
        return "the criterion has changed"
    return f"was {old['verdict']}, is {new['verdict']}" * (old["verdict"] != new["verdict"])


def run(args: argparse.Namespace) -> int:
    published, rerun, differing = _read(args.published), _read(args.rerun), 0
    for name in (names := published | rerun):
        old, new = published.get(name), rerun.get(name)
        difference = _difference(old, new)
        differing += bool(difference)
        line = f"DIFFERS  {name}: {difference}" if difference else f"agrees   {name}"
        if old and new:
            a, b = old["estimate"], new["estimate"]
            line += f": {a} → {b}" + " (intervals apart)" * (a.high < b.low or b.high < a.low)
        print(line)
    print(f"{len(names) - differing} of {len(names)} claims agree")
    return int(differing > 0)
