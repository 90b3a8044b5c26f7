"""The results that the project holds on Ito and Doya's rats, and the command that recomputes them.

    python -m stdrl_lib.book.rats.data basal_ganglia_data.mat

prints the contents of `stdrl_lib/experiments/ito_doya_2009.json`. The project holds no trials.
"""

import argparse
import hashlib
import io
import json
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat

from stdrl_lib._support.checks import InputError
from stdrl_lib.experiments import choices
from stdrl_lib.experiments.fitting import Fits, fit_choices
from stdrl_lib.experiments.rat_data import SUMMARY
from stdrl_lib.experiments.stats import Estimate

SOURCE = {
    "data": "Ito and Doya (2009), Journal of Neuroscience 29:9861-9874",
    "repository": "https://github.com/lotem-elber/striatal-action-value-neurons-reconsidered-codes",
    "commit": "0ff4f7305a3fbb34ec91304fe7bcd9bbedf58052",
    "file": "data_sets_of_recorded_neurons/basal_ganglia_data.mat",
    "sha256": "1395e68bde2093444f8bb368baac6d0d30f65aef9063357820638c429ce0fbd4",
}


def fits() -> Fits:
    """The models as they were fitted to all the recordings."""
    stored = json.loads(SUMMARY.read_bytes())["fits"]
    return Fits(**stored | {"by_recording": pd.DataFrame(stored["by_recording"])})


def recordings(neurons: np.ndarray) -> pd.DataFrame:
    """A table of trials. The file has a row for each neuron, so its recordings repeat."""
    distinct = {(row[3].tobytes(), row[4].tobytes()): row for row in neurons}
    tables = []
    for session, (_, percent, last, arm_1, reward) in enumerate(distinct.values(), 1):
        trial = np.arange(1, arm_1.size + 1)
        p_left, p_right = percent[:, np.searchsorted(last.ravel(), trial)] / 100
        choice = np.where(arm_1.ravel() == 1, "left", "right")
        table = {"session": session, "trial": trial, "p_left": p_left, "p_right": p_right}
        tables.append(pd.DataFrame(table | {"choice": choice, "reward": reward.ravel()}))
    return pd.concat(tables, ignore_index=True)


def _figures(trials: pd.DataFrame) -> dict[str, Any]:
    def rounded(estimate: Estimate) -> list[float]:
        return [round(x, 4) for x in astuple(estimate)]

    summary = choices.summarise(trials)
    return {
        "sessions": summary.sessions,
        "trials": summary.trials,
        **{name: rounded(estimate) for name, estimate in summary.measures.items()},
        "after_change": [rounded(point) for point in summary.after_change],
    }


def recompute(path: Path) -> dict[str, Any]:
    """The shipped results, from the original file."""
    with path.open("rb") as file:
        content = file.read(2**21)  # twice the length of the right file
    if hashlib.sha256(content).hexdigest() != SOURCE["sha256"]:
        raise InputError(f"{path} is not the original: its SHA-256 must be {SOURCE['sha256']}")
    trials = recordings(loadmat(io.BytesIO(content))["AllQs_basal_ganglia"])
    found = fit_choices(trials, network=True)
    fitted = vars(found) | {"by_recording": found.by_recording.round(2).to_dict("list")}
    return {"source": SOURCE, "summary": _figures(trials), "fits": fitted}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Recompute the results on Ito and Doya's rats.")
    parser.add_argument("file", type=Path, help=f"{SOURCE['file']} from {SOURCE['repository']}")
    try:
        figures = recompute(parser.parse_args().file)
    except (InputError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    print("{\n" + ",\n".join(f'"{k}": {json.dumps(v)}' for k, v in figures.items()) + "\n}")
