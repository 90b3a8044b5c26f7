"""Whether the poster's rule learns as it is printed."""

from stdrl_lib.book.functions.claims import (
    IS_LEARNED,
    REMOVED,
    SLOW_NEURONS,
    Tasks,
    closed,
    learned,
    removes,
)
from stdrl_lib.book.kit.claim import POSTER, Claim, count, listed, most


def misprint(results: Tasks) -> Claim:
    """The rule with the presynaptic encoder, as the poster prints it."""
    shares = closed(results)
    return Claim(
        id="be-printed-index",
        source=POSTER,
        statement="The rule learns as it is printed, with the presynaptic encoder e_i (a misprint "
        "for e_j).",
        criterion=f"With κ tuned, each of {listed(results)} is learned. {IS_LEARNED}",
        estimate=shares[most(shares)],
        unit=f"{REMOVED}, on the better task",
        finding=f"With e_i, the rule clearly learns {count(learned(results))} of {len(results)} "
        f"tasks: {removes(results)}.",
        holds=learned(results),
        change=SLOW_NEURONS,
    )
