"""The rivals in the race, as the searches of two earlier chapters tuned them."""

from dataclasses import replace

from stdrl_lib.book.kit.searches import borrowed
from stdrl_lib.td.settings import Settings

RIVALS = {"Depression": Settings(), "Count": Settings(rule="count"), "Constant": Settings(rho=1)}


def tuned_rivals() -> tuple[dict[str, Settings], dict[str, Settings]]:
    """The rivals on the usual pendulum, and on one whose goal moves every 100 trials."""
    steady, moving = {}, {}
    for name, rival in RIVALS.items():
        steady[name] = borrowed("why/soonest", rival)
        changing = replace(rival, traces="replacing", change="goal", period=100)
        moving[name] = borrowed(f"recovery/pendulum-{name.lower()}-0", changing)
    return steady, moving
