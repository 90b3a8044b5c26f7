"""Run the checks: `python ci/test.py`, or with `--all` every one. Add `--help` for the options."""

import sys

import bootstrap

bootstrap.run("ci.suite", group="browsers" if "--all" in sys.argv else "test")
