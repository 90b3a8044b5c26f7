"""The builder, on a small book of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from ci.book.build import publish
from ci.book.chapter import BUILD, ROOT

HEAD = """---
kernelspec: {name: python3, display_name: Python 3, language: python}
---
# Title

```{code-cell}
:tags: [parameters]
scale = "paper"
```
"""
CLAIM = """
```{code-cell}
from stdrl_lib import book
from stdrl_lib.book.claim import Claim
from stdrl_lib.experiments.stats import Estimate
found = Claim("c", "Kubota", "s", "c", Estimate(1, 0, 2), "partly")
book.claims([found], written_for={"c": "reproduced"})
```
The answer is {{ -6 * 7:.1f }}.
"""
TOC = """format: jb-book
root: chapters/index
parts: [{caption: Part, chapters: [{file: chapters/part/one}, {file: chapters/part/two}]}]
"""


@pytest.fixture
def book(tmp_path):
    shutil.copytree(ROOT / "ci/book", tmp_path / "ci/book")
    shutil.copytree(ROOT / "stdrl_lib", tmp_path / "stdrl_lib")
    if (BUILD / "npm").exists():
        shutil.copytree(BUILD / "npm", tmp_path / "_build/npm")
    for folder in "chapters/reference", "chapters/part":
        (tmp_path / folder).mkdir(parents=True)
    for file in "_config.yml", "pyproject.toml", "README.md", "chapters/reference/references.bib":
        shutil.copy(ROOT / file, tmp_path / file)
    write(tmp_path, {"_toc.yml": TOC, "chapters/index.md": "# Front\n"})
    write(tmp_path, {"chapters/part/one.md": HEAD + CLAIM, "chapters/part/two.md": HEAD})
    return tmp_path


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def python(folder, *arguments):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    environment = os.environ | {"PYTHONUTF8": "1"}
    return subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, **options)


def test_flags_failures_single_chapters_and_previews(book):
    def build(*flags):
        return python(book, "-m", "ci.book.build", *flags)

    def page(name, site="html"):
        return (book / f"_build/{site}/chapters/part/{name}.html").read_text(encoding="utf-8")

    done = build()
    assert done.returncode == 0 and "FLAG c" in done.stdout, done.stdout
    assert "The answer is −42.0." in page("one") and "claim-flag" in page("one")
    assert "injected" not in page("one") and "not valid for verdicts" not in page("one")

    good = page("two")
    for fault, said in ("```{code-cell}\n1 / 0\n```", "ZeroDivision"), ("[a](gone.md)", "gone.md"):
        write(book, {"chapters/part/two.md": f"{HEAD}\n{fault}\n"})
        done = build("--chapter", "two")
        assert done.returncode != 0 and said in done.stdout and page("two") == good

    write(book, {"chapters/part/two.md": f"{HEAD}\nMended.\n"})
    done = build("--chapter", "two")
    assert "two:" in done.stdout and "one:" not in done.stdout and "Mended." in page("two")

    assert build("--scale", "smoke").returncode == 0
    assert "not valid for verdicts" in page("one", "smoke")
    assert "not valid for verdicts" not in page("one")


def test_a_bare_jupyter_book_build_names_the_right_command(book):
    done = python(book, "-c", "from jupyter_book.cli.main import main; main()", "build", ".")
    assert done.returncode != 0 and "python ci/build.py" in done.stdout
    assert not (book / "_build/html").exists()


def test_a_failed_swap_puts_the_old_site_back(tmp_path):
    (tmp_path / "html").mkdir()
    write(tmp_path, {"html/index.html": "old"})
    with pytest.raises(FileNotFoundError):
        publish(tmp_path / "missing", tmp_path / "html")
    assert (tmp_path / "html/index.html").read_text() == "old"
