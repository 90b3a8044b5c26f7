"""Why depression helps on the pendulum, and against what."""

import pandas as pd

from stdrl_lib.book.kit.claim import KUBOTA, OURS, Claim, least, listed
from stdrl_lib.book.kit.evidence import (
    OF_A_RATIO,
    RATIO,
    above,
    larger,
    smaller,
)
from stdrl_lib.book.kit.methods import BOTH, CONSTANT, COUNT, DEPRESSION, REPLACING, REPLACING_COUNT
from stdrl_lib.experiments import stats
from stdrl_lib.experiments.pendulum import Runs

TUNED = "With every parameter tuned"
EXPLORATION = {
    "action_entropy": "entropy of the action in a cell",
    "greedy_changes": "number of changes in a cell's greedy action",
    "cell_entropy": "entropy of the cell",
    "cells": "number of cells visited",
}


def trials(top: Runs, bottom: Runs) -> stats.Estimate:
    """One learner's N_success over another's."""
    return stats.ratio(top.n_success, bottom.n_success)


def beats_count(found: dict[str, Runs]) -> Claim:
    """Against a rate that only falls with use, and that has as many parameters."""
    piling, replacing = (
        trials(found[ours], found[rival])
        for ours, rival in ((DEPRESSION, COUNT), (BOTH, REPLACING_COUNT))
    )
    return Claim(
        id="book-beats-count",
        source=OURS,
        statement="Depression learns the swing-up sooner than a count, on both kinds of trace.",
        criterion=f"{TUNED}, N_success with depression over that with a count is "
        f"below 1, on accumulating and on replacing traces. {OF_A_RATIO}",
        estimate=replacing,
        unit="times a count's trials, on replacing traces",
        finding=f"Depression takes {piling:.2f} times a count's trials on accumulating traces, and "
        f"{replacing:.2f} times on replacing ones.",
        holds=[smaller(piling), smaller(replacing)],
    )


def only_traces(found: dict[str, Runs]) -> Claim:
    """Whether cancelling the pile-up is all that depression does."""
    alone, added = trials(found[DEPRESSION], found[CONSTANT]), trials(found[BOTH], found[REPLACING])
    return Claim(
        id="book-only-traces",
        source=OURS,
        statement="On the paper's grid, cancelling the pile-up of traces explains all of "
        "depression's gain.",
        criterion=f"{TUNED}, adding depression to replacing traces, which cannot pile up, gives a "
        f"ratio of N_success whose interval rules out any gain that matters. {OF_A_RATIO} "
        "Depression must beat a constant rate.",
        estimate=added,
        unit="times the trials of replacing traces alone, when depression is added to them",
        finding=f"Depression takes {alone:.2f} times the trials of a constant rate, and added to "
        f"replacing traces it takes {added:.2f} times theirs.",
        holds=[smaller(alone), above(added, 1 / RATIO)],
    )


def own_state(found: dict[str, Runs]) -> Claim:
    """Whether d must belong to its own state."""
    controls = {name: trials(found[name], found[DEPRESSION]) for name in ("shuffled d", "global d")}
    return Claim(
        id="book-own-state",
        source=OURS,
        statement="The full gain needs each state to have its own d.",
        criterion=f"{TUNED}, N_success with shuffled d, and with one global d, over that with "
        f"depression, is above 1. {OF_A_RATIO}",
        estimate=controls[least(controls)],
        unit="times depression's trials, for the better control",
        finding=f"Against depression, {listed(f'{k} takes {x:.2f}' for k, x in controls.items())} "
        "times as many trials.",
        holds=[larger(x) for x in controls.values()],
    )


def timing(depressed: Runs, mapped: Runs) -> Claim:
    """Whether d has to rise and fall, or only to differ from cell to cell."""
    ratio = trials(mapped, depressed)
    return Claim(
        id="book-timing",
        source=OURS,
        statement="The timing of depression matters, and not only which cells it slows down.",
        criterion=f"{TUNED}, N_success with a fixed rate for each cell, equal to its mean d, over "
        f"that with depression is above 1. {OF_A_RATIO}",
        estimate=ratio,
        unit="times depression's trials",
        finding=f"A fixed map of rates takes {mapped.n_success.mean():.0f} trials and depression "
        f"{depressed.n_success.mean():.0f}, a ratio of {ratio:.2f}.",
        holds=[larger(ratio)],
    )


def explored(runs: Runs) -> pd.DataFrame:
    """A row for each run, with the four measures of `EXPLORATION` and its mean T_stand."""
    more = {"cells": runs.coverage[:, -1], "standing": runs.t_stand.mean(axis=1)}
    return runs.exploration().assign(**more)


def exploration(depressed: Runs, plain: Runs) -> Claim:
    """Kubota's own account, tested on the first trials of his own learners."""
    ours, theirs = explored(depressed), explored(plain)
    ratios = {name: stats.ratio(ours[x], theirs[x]) for x, name in EXPLORATION.items()}
    standing = stats.ratio(ours.standing, theirs.standing)
    return Claim(
        id="kubota-exploration",
        source=KUBOTA,
        statement="Depression facilitates “efficient exploration”: the agent explores more, and "
        "performs as well.",
        criterion="While the gain is being made, each of four measures with depression, over that "
        f"without, is above 1. They are the {listed(ratios)}. The last two are nearest to the "
        "paper's account, which is about novel states. The interval for T_stand must rule out a "
        f"loss that matters. {OF_A_RATIO}",
        estimate=ratios[EXPLORATION["cells"]],
        unit="times the cells that are visited without depression",
        finding=f"In its first {depressed.t_stand.shape[1]} trials, the agent with depression has "
        + listed(f"{x:.2f} times the {name}" for name, x in ratios.items())
        + f". It stands {standing:.2f} times as long.",
        holds=[*map(larger, ratios.values()), above(standing, 1 / RATIO)],
    )


def coarse_or_slow(found: dict[tuple[str, float], Runs]) -> Claim:
    """The paper's motive. The results must include 24, 48 and 192 cells."""
    plain = {cells: runs for (name, cells), runs in found.items() if name == CONSTANT}
    worse, slower = stats.ratio(plain[24].late, plain[48].late), trials(plain[192], plain[48])
    return Claim(
        id="kubota-coarse-or-slow",
        source=KUBOTA,
        statement="A coarse grid gives worse control, and a fine grid takes longer to learn.",
        criterion="With a constant α, late T_stand at 24 cells over that at 48 is below 1, "
        f"and N_success at 192 cells over that at 48 is above 1. {OF_A_RATIO}",
        estimate=worse,
        unit="times the T_stand on 48 cells, on the grid of 24",
        finding=f"Against a grid of 48 cells, one of 24 stands {worse:.2f} times as long, and one "
        f"of 192 takes {slower:.2f} times the trials.",
        holds=[smaller(worse), larger(slower)],
    )
