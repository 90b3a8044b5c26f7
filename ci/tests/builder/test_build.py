"""The builder, on a small book of its own."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from ci.book.build import _commit, publish
from ci.book.chapter import BUILD, ROOT

pytestmark = pytest.mark.slow
HEAD = """---
kernelspec: {name: python3, display_name: Python 3, language: python}
---
# Title

```{code-cell}
:tags: [parameters]
scale, seed = "paper", 0
```
"""
CLAIM = """
```{code-cell}
from stdrl_lib import book
from stdrl_lib.book.kit.claim import Claim
from stdrl_lib.book.kit.evidence import fact
from stdrl_lib.experiments.stats import Estimate
from stdrl_lib.td.equations import td_error
texts = dict.fromkeys(["id", "statement", "criterion", "unit", "finding"], "c")
found = Claim(source="Kubota", estimate=Estimate(1, 0, 2), holds=[fact(1), fact(seed)], **texts)
book.claims([found], written_for={"c": "reproduced"})
book.source(td_error)
x = td_error(-42, 0, 1, 0)
assert seed < 1
```
The answer is {{ x:.1f }}.

```{code-cell}
:tags: [prose]
x = abs(x)
assert x < 0
assert x > 0
assert seed > 0
```

<details class="solution"><summary>Solution</summary>

First it is {{ x:.1f }}.

```{code-cell}
x = 1
```

</details>

<details class="solution"><summary>Solution</summary>

```{code-cell}
x = 2
```

Then it is {{ x:.1f }}.

</details>
"""
TOC = """format: jb-book
root: chapters/index
parts: [{caption: Part, chapters: [{file: chapters/part/one}, {file: chapters/part/two}]}]
"""


@pytest.fixture
def book(tmp_path):
    for folder in "ci/book", "ci/record", "stdrl_lib":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    if (BUILD / "fetched").exists():
        shutil.copytree(BUILD / "fetched", tmp_path / "_build/fetched")
    for folder in "chapters/reference", "chapters/part":
        (tmp_path / folder).mkdir(parents=True)
    settings = "_config.yml", "pyproject.toml", "ci/requirements.txt"
    for file in *settings, "README.md", "chapters/reference/references.bib":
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


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def build(book, *flags):
    return python(book, "-m", "ci.book.build", *flags)


def page(book, name, site="html"):
    return (book / f"_build/{site}/chapters/part/{name}.html").read_text(encoding="utf-8")


def test_a_chapter_runs_again_only_when_its_results_could_change(book):
    done, equations = build(book, "--record"), book / "stdrl_lib/td/equations.py"
    assert done.returncode == 0 and "FLAG c" in done.stdout, done.stdout
    assert re.findall(r"FLAG chapters/part/one.md: (.*)", done.stdout) == [
        "assert x < 0",
        "assert seed > 0",
    ]
    assert "[2 of 2 chapters" in done.stdout and "abs(x)" not in page(book, "one")
    for said in "The answer is −42.0.", "First it is 1.0.", "Then it is 2.0.", "claim-flag":
        assert said in page(book, "one")
    assert "injected" not in page(book, "one") and "not valid for verdicts" not in page(book, "one")

    edit(book / "chapters/part/one.md", "The answer is", "The result is")
    edit(equations, "how much better", "how far better")
    done = build(book)
    assert "chapters," not in done.stdout
    assert done.stdout.endswith("2 of 2 results agree with the record.\n")
    assert "The result is −42.0." in page(book, "one") and "how far better" in page(book, "one")

    done = build(book, "--seed", "3")
    assert done.returncode == 0 and "FLAG chapters/part/one.md: assert seed < 1" in done.stdout
    assert "assert seed > 0" not in done.stdout and "claim-flag" not in page(book, "one", "seed-3")
    assert "claim-flag" in page(book, "one") and done.stdout.splitlines()[-2:] == [
        "0 of 1 verdicts agree with the record.",
        "  claim c is reproduced, and was not reproduced",
    ]

    edit(equations, "reward + gamma * q_next - q_now", "reward + q_next")
    done = build(book)
    assert "one:" in done.stdout and "two:" not in done.stdout
    assert "The result is −41.0." in page(book, "one")
    assert done.stdout.splitlines()[-2:] == [
        "1 of 2 results agree with the record.",
        "  chapters/part/one.md differs in: numbers in the text",
    ]


def test_a_preview_says_so_and_a_failed_build_keeps_the_last_site(book):
    write(book, {"_toc.yml": TOC.replace("{file: chapters/part/one}, ", "")})
    assert build(book, "--scale", "smoke").returncode == 0 and not (book / "_build/html").exists()
    good = page(book, "two", "smoke")
    assert "--record needs the whole book" in build(book, "--scale", "smoke", "--record").stdout
    assert "not valid for verdicts" in good
    for fault, said in ("[a](gone.md)", "gone.md"), ("```{code-cell}\n1 / 0\n```", "ZeroDivision"):
        write(book, {"chapters/part/two.md": f"{HEAD}\n{fault}\n"})
        done = build(book, "--scale", "smoke")
        assert done.returncode != 0 and said in done.stdout and page(book, "two", "smoke") == good


def test_a_search_is_made_only_when_that_is_asked_for(book):
    search = 'book.tune("why/tiny", Settings(), ["alpha"], runs=8, trials=1)'
    cell = f"```{{code-cell}}\nfrom stdrl_lib import Settings, book\nfound = {search}\n```\n"
    write(book, {"chapters/part/two.md": f"{HEAD}\n{cell}\nIt is {{{{ found.best.alpha }}}}."})
    assert "--retune" in build(book, "--draft", "two").stdout
    assert build(book, "--retune", "two", "--draft", "two").returncode == 0
    stored = book / "stdrl_lib/book/why/searches/tiny.json"
    [entry] = json.loads(stored.read_bytes())
    stored.write_text(json.dumps([entry | {"pick": {"alpha": 0.123}}]))
    assert build(book, "--draft", "two").returncode == 0
    assert "It is 0.123." in page(book, "two", "draft/two/_build/html")


def test_a_second_build_waits_until_the_first_has_ended_or_is_killed(book):
    hold = "from ci.book.lock import *\nwith one_build_at_a_time(): print('held'); input()"
    options = {"cwd": book, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-u", "-c", hold], **options) as first:
        assert first.stdout.readline() == "held\n"
        with subprocess.Popen(
            [sys.executable, "-m", "ci.book.build", "--no-site"], **options
        ) as second:
            said = second.stdout.readline()
            has_begun = (book / "_build/executed").exists()
            first.kill()
            assert "Another build is running" in said and not has_begun
            assert "Ran the chapters" in second.communicate()[0]
    assert not (book / "_build/html").exists()


def test_a_bare_jupyter_book_build_names_the_right_command(book):
    done = python(book, "-c", "from jupyter_book.cli.main import main; main()", "build", ".")
    assert done.returncode != 0 and "python ci/build.py" in done.stdout
    assert not (book / "_build/html").exists()


def test_a_build_needs_no_git(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert _commit() == "none"


def test_a_failed_swap_puts_the_old_site_back(tmp_path):
    (tmp_path / "html").mkdir()
    write(tmp_path, {"html/index.html": "old"})
    with pytest.raises(FileNotFoundError):
        publish(tmp_path / "missing", tmp_path / "html")
    assert (tmp_path / "html/index.html").read_text() == "old"
