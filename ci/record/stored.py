"""The record of the book's results: where it holds, and how a build differs from it.

The book never reads the record. A build is compared with it afterwards.
"""

import hashlib
import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from stdrl_lib._support.caching.machine import this_machine

RECORD = Path(__file__).with_name("results.json")
PLATFORM = "Linux x86_64"  # on which every processor gives the same bits
PACKAGES = "numpy", "numba", "llvmlite", "scipy", "pandas", "gymnasium"
Pages = dict[str, dict[str, Any]]  # for each page, its results by name


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def software() -> dict[str, str]:
    """All that the last bits of a result may depend on."""
    return {
        "platform": this_machine().platform,
        "Python": ".".join(platform.python_version_tuple()[:2]),
    } | {name: version(name) for name in PACKAGES}


def read() -> dict[str, Any]:
    return json.loads(RECORD.read_bytes())


def write(pages: Pages, short_runs: dict[str, str]) -> None:
    record = {
        "command": "python ci/build.py --record",
        "software": software(),
        "short runs": short_runs,
        "pages": pages,
    }
    text = json.dumps(record, indent=1, ensure_ascii=False, allow_nan=False)
    RECORD.write_bytes(f"{text}\n".encode())


def departures(record: dict[str, Any]) -> list[str]:
    """How our software differs from the record's. If it does not, the same bits are promised."""
    return [
        f"{name} {ours} for {record['software'][name]}"
        for name, ours in software().items()
        if ours != record["software"][name]
    ]


def moved(built: Pages, recorded: Pages) -> dict[str, list[str]]:
    """For each page that has any: the results that differ, or that only one side has."""
    found = {}
    for page in built | recorded:
        ours, theirs = built.get(page, {}), recorded.get(page, {})
        if names := [name for name in ours | theirs if ours.get(name) != theirs.get(name)]:
            found[page] = names
    return found


def verdicts(pages: Pages) -> Pages:
    """The verdicts alone, which must hold on any platform."""
    return {
        page: {name: x["verdict"] for name, x in results.items() if name.startswith("claim ")}
        for page, results in pages.items()
    }


def faults(built: Pages, record: dict[str, Any]) -> dict[str, list[str]]:
    """The differences that fail the tests: all, or only verdicts where no more is promised."""
    if departures(record):
        return moved(verdicts(built), verdicts(record["pages"]))
    return moved(built, record["pages"])


def report(built: Pages, record: dict[str, Any]) -> str:
    """How many results agree with the record, and the names of those that do not."""
    recorded = record["pages"]
    differing = moved(built, recorded)
    total = sum(len(built.get(page, {}) | recorded.get(page, {})) for page in built | recorded)
    lines = [
        f"{total - sum(map(len, differing.values()))} of {total} results agree with the record."
    ]
    lines += [f"  {page}.md differs in: {', '.join(names)}" for page, names in differing.items()]
    if differing and (others := departures(record)):
        changed = sum(map(len, faults(built, record).values()))
        lines.append(
            f"With {', '.join(others)}, only the verdicts must agree, "
            f"and {changed or 'none'} of them changed."
        )
    return "\n".join(lines)


def report_on_verdicts(built: Pages, record: dict[str, Any]) -> str:
    """For a build on other seeds: how many verdicts are the record's, and the names of the rest."""
    ours, theirs = (
        {name: verdict for page in verdicts(pages).values() for name, verdict in page.items()}
        for pages in (built, record["pages"])
    )
    names = ours | theirs
    lines = [
        f"  {name} is {ours.get(name, 'missing')}, and was {theirs.get(name, 'missing')}"
        for name in names
        if ours.get(name) != theirs.get(name)
    ]
    agreeing = f"{len(names) - len(lines)} of {len(names)} verdicts agree with the record."
    return "\n".join([agreeing, *lines])
