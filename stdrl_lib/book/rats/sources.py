"""Where the trials of real animals come from, and how each file is read. The project holds none."""

import hashlib
import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import loadmat

from stdrl_lib._support.checks import InputError

TREPKA = {
    "data": "Trepka et al. (2021), Nature Communications 12:6567",
    "repository": "https://github.com/DartmouthCCNL/trepka_etal_natcomm_2021",
    "commit": "d8210a3",
}
SOURCES = {
    "rats": {
        "data": "Ito and Doya (2009), Journal of Neuroscience 29:9861-9874",
        "repository": "https://github.com/lotem-elber/"
        "striatal-action-value-neurons-reconsidered-codes",
        "commit": "0ff4f7305a3fbb34ec91304fe7bcd9bbedf58052",
        "file": "data_sets_of_recorded_neurons/basal_ganglia_data.mat",
        "sha256": "1395e68bde2093444f8bb368baac6d0d30f65aef9063357820638c429ce0fbd4",
    },
    "mice": TREPKA
    | {
        "file": "datasets/preprocessed/all_stats_cohen.mat",
        "sha256": "a71aa3e8e6af0fe937bd5f28a571248b927677f7d44d6a49c066076a5762adf3",
    },
    "monkeys": TREPKA
    | {
        "file": "datasets/preprocessed/all_stats_costa.mat",
        "sha256": "f4b3e157d50b6f04da1ebd333c433b35de38eb986807241faadb5b0bcb221b30",
    },
}
STRETCH = 20  # of the monkeys' recordings, which are taken together since their names are lost


def _rats(neurons: np.ndarray) -> pd.DataFrame:
    """The file has a row for each neuron, so its recordings repeat."""
    distinct = {(row[3].tobytes(), row[4].tobytes()): row for row in neurons}
    tables = []
    for session, (_, percent, last, arm_1, reward) in enumerate(distinct.values(), 1):
        trial = np.arange(1, arm_1.size + 1)
        p_left, p_right = percent[:, np.searchsorted(last.ravel(), trial)] / 100
        choice = np.where(arm_1.ravel() == 1, "left", "right")
        table = {"session": session, "trial": trial, "p_left": p_left, "p_right": p_right}
        table |= {"choice": choice, "reward": reward.ravel(), "unit": session}
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def _trepka(recordings: list[dict[str, Any]], species: str) -> pd.DataFrame:
    """`c` holds the choices and `r` the rewards, though the repository's README swaps them."""
    tables = []
    for session, x in enumerate(recordings):
        p_left, p_right = x["rewardprob"].T
        table = {"session": session, "trial": np.arange(1, len(x["c"]) + 1)}
        table |= {"p_left": p_left, "p_right": p_right, "reward": x["r"]}
        table["choice"] = np.where(x["c"] == -1, "left", "right")
        table["unit"] = x["animal_ids"] if species == "mice" else session // STRETCH
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def read(path: Path) -> tuple[str, pd.DataFrame]:
    """The species of an original file, and its trials.

    Their `unit` is what an interval takes to be independent: a rat's recording, a whole mouse, or a
    stretch of the monkeys' recordings.
    """
    with path.open("rb") as file:
        content = file.read(2**21)  # twice the length of the longest right file
    known = {source["sha256"]: species for species, source in SOURCES.items()}
    species = known.get(hashlib.sha256(content).hexdigest())
    if species is None:
        raise InputError(f"{path} is not an original: its SHA-256 must be one of {list(known)}")
    if species == "rats":
        return species, _rats(loadmat(io.BytesIO(content))["AllQs_basal_ganglia"])
    recordings = loadmat(io.BytesIO(content), simplify_cells=True)["all_stats"]
    return species, _trepka(recordings, species)
