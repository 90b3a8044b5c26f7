"""The command that recomputes the results on real animals, where their data is at hand."""

import json
import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from stdrl_lib.book.rats import data, sources
from stdrl_lib.experiments.fitting import _call as fitting


@pytest.mark.slow
@pytest.mark.parametrize("species", sources.SOURCES)
def test_the_documented_command_gives_the_stored_results(species, monkeypatch, capsys):
    name = Path(sources.SOURCES[species]["file"]).name
    file = Path(os.environ.get("STDRL_RAT_DATA", ""), name)
    if not file.exists():
        pytest.skip(f"STDRL_RAT_DATA does not name a folder that holds {name}")
    stored = json.loads(data.RESULTS[species].read_bytes())
    # All nine settings of the network take minutes, so only its best is run again.
    best = data.stored(species).sample.parameters["network"]
    monkeypatch.setattr(fitting, "NETWORKS", {name: (best[name],) for name in fitting.NETWORKS})
    monkeypatch.setattr(sys, "argv", ["data", str(file)])
    runpy.run_path(data.__file__, run_name="__main__")
    found = json.loads(capsys.readouterr().out)
    assert found.keys() == stored.keys()
    assert found["summary"] == stored["summary"] and found["source"] == stored["source"]
    for part in stored.keys() & {"fits", "sample"}:
        ours, theirs = found[part], stored[part]
        for model, sums in theirs["by_recording"].items():
            # A fold may have picked another of the network's settings than the whole did.
            margin = 0.01 if model == "network" else 1e-3
            assert np.sum(ours["by_recording"][model]) == pytest.approx(np.sum(sums), rel=margin)
        for model in "coin", "wsls", "q", "forgetting":
            assert ours["parameters"][model] == pytest.approx(theirs["parameters"][model], rel=0.01)
