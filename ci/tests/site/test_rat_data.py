"""The command that recomputes the results on Ito and Doya's rats, where their data is at hand."""

import json
import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from stdrl_lib.book.rats import data
from stdrl_lib.experiments import fitting


def test_the_documented_command_gives_the_shipped_results(monkeypatch, capsys):
    if "STDRL_RAT_DATA" not in os.environ:
        pytest.skip("STDRL_RAT_DATA does not name a folder that holds basal_ganglia_data.mat")
    file = Path(os.environ["STDRL_RAT_DATA"], "basal_ganglia_data.mat")
    shipped = json.loads(data.SUMMARY.read_bytes())
    # All nine settings of the network take six processor minutes, so only its best is run again.
    best = shipped["fits"]["parameters"]["network"]
    monkeypatch.setattr(fitting, "NETWORKS", {name: (best[name],) for name in fitting.NETWORKS})
    monkeypatch.setattr(sys, "argv", ["data", str(file)])
    runpy.run_path(data.__file__, run_name="__main__")
    found = json.loads(capsys.readouterr().out)
    assert found["summary"] == shipped["summary"] and found["source"] == shipped["source"]
    for model, sums in shipped["fits"]["by_recording"].items():
        # Where the same bits are not promised, the network's spikes may differ.
        assert np.sum(found["fits"]["by_recording"][model]) == pytest.approx(np.sum(sums), rel=1e-3)
    for model in "coin", "wsls", "q", "forgetting":
        assert found["fits"]["parameters"][model] == pytest.approx(
            shipped["fits"]["parameters"][model], rel=0.01
        )
