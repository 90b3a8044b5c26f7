"""The README says what the two records say, and its example runs."""

import json
import re

from ci.benchmarks.record import RECORD, ratios
from ci.book.chapter import ROOT
from ci.record import stored

README = (ROOT / "README.md").read_text(encoding="utf-8")
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def test_the_findings_equal_the_records_digit_for_digit():
    results = {name: x for page in stored.read()["pages"].values() for name, x in page.items()}
    rows = re.findall(r"^\|[^|]*\| ([^|]*) \| ([a-z ]+) <!-- (\S+) --> \|$", README, re.M)
    assert len(rows) == README.count("<!--") > 0
    for seen, verdict, name in rows:
        claim = results[f"claim {name}"]
        first, *others = NUMBER.findall(seen.replace("−", "-"))
        decimals = len(first.partition(".")[2])
        assert verdict == claim["verdict"], name
        assert first == f"{claim['estimate']:.{decimals}f}", name
        assert set(others) <= set(NUMBER.findall(claim["finding"])), name


def test_the_speed_ratios_match_the_record():
    measured = ratios(json.loads(RECORD.read_bytes()))
    quoted = dict(re.findall(r"^\| ([^|]*÷[^|]*) \| ([\d.]+) \|$", README, re.M))
    assert quoted and quoted == {name: f"{measured[name]:.3g}" for name in quoted}


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", README, re.S)
    exec(example, {})
    assert "depression" in capsys.readouterr().out
