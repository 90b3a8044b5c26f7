"""`stdrl bandit`: the spiking basal ganglia on a two-armed bandit."""

import argparse
from dataclasses import fields
from typing import Any

from stdrl_lib._support import checks, files
from stdrl_lib.cli.flags import add_flags, add_run_arguments
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.bandit import run_bandit, table_bytes
from stdrl_lib.spiking.actor_critic import NUCLEI, Rat
from stdrl_lib.spiking.maze import Blocks, Chances


def _chances(text: str) -> Chances:
    try:
        left, right = map(float, text.split("/"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"a block is written as .21/.63, not {text!r}") from None
    return left, right


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--sessions", type=int, default=32, help="each with a new network (default: %(default)s)")
    add(
        "--blocks",
        type=_chances,
        nargs="+",
        default=Blocks.chances,
        metavar="LEFT/RIGHT",
        help="each block's chances of reward (default: .21/.63 .63/.21 .12/.72 .72/.12)",
    )
    add("--block-length", type=int, default=Blocks.length, help="trials (default: %(default)s)")
    add("--lesion", nargs="+", choices=NUCLEI, default=(), metavar="NAME", help=", ".join(NUCLEI))
    add_run_arguments(parser)
    add_flags(parser, Rat)


def _blocks(args: argparse.Namespace) -> Blocks:
    """The schedule. It is checked here first, so that an error names the flags."""
    for pair in args.blocks:
        for chance in pair:
            checks.number("each chance in --blocks", chance, 0, 1)
    blocks = Blocks(tuple(args.blocks), checks.whole("--block-length", args.block_length))
    size = table_bytes(args.sessions, blocks.trials)
    checks.fits_in_memory("--sessions × --blocks × --block-length", size)
    return blocks


def run(args: argparse.Namespace) -> None:
    given: Any = {x.name: getattr(args, x.name) for x in fields(Rat) if x.name in args}
    rat = Rat(**given | {"decay": args.decay or None})
    blocks = _blocks(args)
    files.check_outputs({"out": args.out})
    trials = run_bandit(rat, blocks, args.sessions, args.seed, args.workers)
    if args.out:
        files.write_csv(args.out, trials)
    print(choices.report(trials))
    print(f"\nBetter arm in the last {min(10, blocks.length)} trials of each block")
    for (left, right), share in zip(blocks.chances, choices.block_ends(trials), strict=True):
        shown = f"{share:.3f}" if left != right else "neither is better"
        print(f"{f'{left:g}/{right:g}':<12} {shown}")
