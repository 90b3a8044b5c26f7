"""`stdrl claims`: check a rerun's verdicts against published ones."""

import argparse
import json
import math
from pathlib import Path
from typing import Any, NamedTuple

from stdrl_lib._support.checks import InputError
from stdrl_lib.experiments.stats import Estimate

OURS_IN_VERSION_1 = {
    "reproduced": "held",
    "partly": "did not hold",
    "not reproduced": "did not hold",
}


class Claim(NamedTuple):
    """What is compared of a row of `claims.json`."""

    verdict: str
    criterion: str
    scale: str
    estimate: Estimate
    valid: bool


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
        "Exits with 1 if a verdict or criterion differs, an estimate is not a number, "
        "or a claim is in one file only."
    )


def _claim(row: dict[str, Any]) -> Claim:
    verdict = str(row["verdict"])
    if row.get("source") == "this book":
        verdict = OURS_IN_VERSION_1.get(verdict, verdict)
    low, high = row["interval"]
    numbers = [math.nan if x is None else float(x) for x in (row["estimate"], low, high)]
    # A missing interval is written as null. A NaN means that something went wrong.
    ends = [x for x in (low, high) if x is not None]
    valid = all(math.isfinite(float(x)) for x in (numbers[0], *ends))
    return Claim(verdict, str(row["criterion"]), str(row["scale"]), Estimate(*numbers), valid)


def _read(path: Path) -> dict[str, Claim]:
    try:
        rows = json.loads(path.read_bytes())
        claims = {row["id"]: _claim(row) for row in rows}
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(f"{path} is not a claims file: {type(error).__name__}: {error}") from None
    if not claims or len(claims) != len(rows):
        raise InputError(f"{path} is not a claims file: it is empty, or repeats an id")
    if any(claim.scale != "paper" for claim in claims.values()):
        raise InputError(f"{path} is from a smoke build, which is not valid for verdicts")
    return claims


def _difference(old: Claim | None, new: Claim | None) -> str:
    """Why two rows do not agree, or nothing if they do."""
    if not (old and new):
        return f"only in the {'published file' if old else 'rerun'}"
    if not (old.valid and new.valid):
        return "an estimate is not a number"
    reasons = [f"was {old.verdict}, is {new.verdict}"] if old.verdict != new.verdict else []
    if old.criterion != new.criterion:
        reasons.append("the criterion has changed")
    return ", and ".join(reasons)


def run(args: argparse.Namespace) -> int:
    published, rerun, differing = _read(args.published), _read(args.rerun), 0
    names = published | rerun
    for name in names:
        old, new = published.get(name), rerun.get(name)
        difference = _difference(old, new)
        differing += bool(difference)
        line = f"DIFFERS  {name}: {difference}" if difference else f"agrees   {name}"
        if old and new:
            before, after = old.estimate, new.estimate
            line += f": {before} → {after}"
            if before.high < after.low or after.high < before.low:
                line += " (intervals apart)"
        print(line)
    print(f"{len(names) - differing} of {len(names)} claims agree")
    return int(differing > 0)
