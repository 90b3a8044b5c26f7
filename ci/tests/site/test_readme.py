"""The README says what the build and the benchmark record say, and its example runs."""

import json
import re

from ci.benchmarks.record import RECORD, ratios
from ci.book.chapter import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_findings_match_the_claims(site):
    claims = {row["id"]: row for row in json.loads((site / "claims.json").read_bytes())}
    rows = re.findall(r"^\|.*\| (−?[\d.]+)[^|]* \| ([a-z ]+) <!-- (\S+) --> \|$", README, re.M)
    assert len(rows) == README.count("<!--") > 0
    for number, verdict, name in rows:
        estimate = claims[name]["estimate"]
        low, high = (estimate if end is None else end for end in claims[name]["interval"])
        assert verdict == claims[name]["verdict"], name
        # Another processor's rounding gives other runs, so any number in the interval will do.
        assert low - 0.005 <= float(number.replace("−", "-")) <= high + 0.005, name


def test_the_speed_ratios_match_the_record():
    measured = ratios(json.loads(RECORD.read_bytes()))
    quoted = dict(re.findall(r"^\| ([^|]*÷[^|]*) \| ([\d.]+) \|$", README, re.M))
    assert quoted and quoted == {name: f"{measured[name]:.3g}" for name in quoted}


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", README, re.S)
    exec(example, {})
    assert "depression" in capsys.readouterr().out
