"""What a long job writes to a log."""

import sys
from types import SimpleNamespace

from stdrl_lib._support import progress
from stdrl_lib._support.jobs import run_jobs


def test_a_log_gets_a_plain_line_each_minute(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=iter([0, 30, 61, 90, 125]).__next__)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    with progress.progress(2000, done=1) as advance:
        for finished in 1, 0, 2, 3:
            advance(finished)
    assert capsys.readouterr().err.splitlines() == [
        "stdrl: 2 of 2,000 jobs done after 0:01:01",
        "stdrl: 7 of 2,000 jobs done after 0:02:05",
    ]


def test_jobs_report_their_progress(monkeypatch, capsys):
    monkeypatch.setattr(progress, "LOG_EVERY", 0)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    assert run_jobs(abs, [(-1,), (2,)]) == [1, 2]
    assert "2 of 2 jobs done" in capsys.readouterr().err
