"""`stdrl bandit`: the spiking basal ganglia on a two-armed bandit."""

import argparse

from stdrl_lib._support import files
from stdrl_lib.cli.flags import add_run_arguments
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.bandit import run_bandit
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
    add("--kappa", type=float, default=Rat.kappa, help="learning rate (default: %(default)s)")
    add(
        "--feedback",
        choices=["chosen", "both"],
        default=Rat.feedback,
        help="chosen: the poster's TD error, for the chosen arm (default); both: the other arm "
        "gets the opposite reward, with no discount",
    )
    add(
        "--lesion", nargs="+", choices=NUCLEI, default=(), metavar="NUCLEUS", help=", ".join(NUCLEI)
    )
    for sign in "positive", "negative":
        add(
            f"--{sign}-gain", type=float, default=1.0, help=f"factor on a {sign} delta (default: 1)"
        )
    add(
        "--decay",
        type=float,
        default=Rat.decay,
        help="of the weights, in trials; 0 for none, as in the poster (default: %(default)s)",
    )
    add("--readout", choices=["thalamus", "GPi"], default=Rat.readout, help="(default: thalamus)")
    add_run_arguments(parser)


def run(args: argparse.Namespace) -> None:
    rat = Rat(
        kappa=args.kappa,
        feedback=args.feedback,
        lesion=args.lesion,
        positive_gain=args.positive_gain,
        negative_gain=args.negative_gain,
        decay=args.decay or None,
        readout=args.readout,
    )
    blocks = Blocks(tuple(args.blocks), args.block_length)
    files.check_outputs({"out": args.out})
    trials = run_bandit(rat, blocks, args.sessions, args.seed, args.workers)
    if args.out:
        files.write_csv(args.out, trials)
    print(choices.report(trials))
    print(f"\nBetter arm in the last {min(10, blocks.length)} trials of each block")
    for (left, right), share in zip(blocks.chances, choices.block_ends(trials), strict=True):
        shown = f"{share:.3f}" if left != right else "neither is better"
        print(f"{f'{left:g}/{right:g}':<12} {shown}")
