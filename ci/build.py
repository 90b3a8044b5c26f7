"""Build the book: `python ci/build.py`. Add `--help` for the options."""

import bootstrap

bootstrap.run("ci.book.build", group="book")
