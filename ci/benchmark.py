"""Measure the speed ratios: `python ci/benchmark.py`. Add `--record` to update the book's page."""

import bootstrap

bootstrap.run("ci.benchmarks.record", group="test")
