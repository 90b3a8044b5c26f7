"""How Ito and Doya's (2009) rats chose. `stdrl_lib.book.rats.data` recomputes these figures."""

import json
from pathlib import Path

from stdrl_lib.experiments import choices
from stdrl_lib.experiments.stats import Estimate

SUMMARY = Path(__file__).with_name("ito_doya_2009.json")


def ito_doya() -> choices.Summary:
    """The summary of all their recordings."""
    figures = json.loads(SUMMARY.read_bytes())["summary"]
    measures = {name: Estimate(*figures[name]) for name in choices.MEASURES}
    curve = [Estimate(*point) for point in figures["after_change"]]
    return choices.Summary(figures["sessions"], figures["trials"], measures, curve)
