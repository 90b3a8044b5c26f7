"""Run the benchmarks and print their ratios. Use a machine that is otherwise idle."""

import argparse
import json
import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from llvmlite.binding import get_host_cpu_name

RECORD = Path(__file__).with_name("record.json")
PARTS = "pendulum", "tasks", "spiking", "sweeps"
TASKS = (
    "FrozenLake in Python",
    "CartPole in Python",
    "Acrobot in Python",
    "FrozenLake as a table",
    "MountainCar compiled",
)
RATIOS = {  # name: the part, and the two entries whose quotient it is
    "kernel ÷ dense NumPy": ("pendulum", "kernel", "dense NumPy"),
    "kernel ÷ dense Numba": ("pendulum", "kernel", "dense Numba"),
    "physics alone ÷ kernel": ("pendulum", "physics alone", "kernel"),
    "a FastRule ÷ a built-in rule": ("pendulum", "kernel with a FastRule", "kernel"),
    **{f"{name} ÷ the bare task": ("tasks", name, f"{name}, bare") for name in TASKS},
    "simulator ÷ Nengo": ("spiking", "stdrl", "Nengo"),
    "simulator ÷ Nengo, at 200–400 Hz": ("spiking", "stdrl at 200–400 Hz", "Nengo at 200–400 Hz"),
    "two workers ÷ one": ("sweeps", "one worker", "two workers"),
    "time for ten times the runs": ("sweeps", "ten times", "two workers"),
}


def ratios(record: dict[str, Any]) -> dict[str, float]:
    """Every ratio whose part was measured."""

    def quotient(part: str, top: str, bottom: str) -> float:
        a, b = record[part][top], record[part][bottom]
        return a["seconds"] / b["seconds"] if part == "sweeps" else a / b

    return {name: quotient(*entry) for name, entry in RATIOS.items() if entry[0] in record}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python ci/benchmark.py", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", choices=PARTS, help="one part")
    choice.add_argument("--record", action="store_true", help="rewrite the book's record")
    args = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads, so that one core means one
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "nengo"))
    record: dict[str, Any] = {
        "command": "python ci/benchmark.py --record",
        "hardware": f"{os.cpu_count()} cores, {platform.machine()} ({get_host_cpu_name()})",
        "software": f"{platform.system()}, Python {platform.python_version()}, {packages}",
    }
    for part in [args.only] if args.only else PARTS:
        record[part] = import_module(f"ci.benchmarks.{part}").measure()
        print(json.dumps({part: record[part]}, indent=1, ensure_ascii=False), flush=True)
    for name, value in ratios(record).items():
        print(f"{name}: {value:.3g}")
    if args.record:
        RECORD.write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
