"""The built site's pages and downloads, as files."""

import codecs
import json
import re
import shutil
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from ci.book import vendor
from ci.book.build import PUBLISHED, flags, gather
from ci.book.chapter import ROOT, all_chapters, find
from ci.book.page_python import PYODIDE
from ci.tests.cli.test_stored import every_version
from ci.tests.site.using_labs import FRONT, LABS, RACE
from stdrl_lib.book.kit.claim import VERDICTS
from stdrl_lib.cli import main

CHAPTERS = all_chapters()
LESSONS = [chapter for chapter in CHAPTERS if chapter.is_lesson]


def each(chapters):
    return pytest.mark.parametrize("chapter", chapters, ids=lambda chapter: chapter.name)


def read(site, chapter):
    return BeautifulSoup((site / f"{chapter.file}.html").read_bytes(), "html.parser")


@each(CHAPTERS)
def test_links_lead_somewhere_and_nothing_is_left_unfilled(site, chapter):
    page = read(site, chapter)
    for link in page.select("article a[href]:not([href^=http])"):
        address = urlsplit(link["href"])
        target = (site / chapter.file).parent / (unquote(address.path) or f"{chapter.name}.html")
        assert target.is_file(), link["href"]
        assert not address.fragment or f'id="{address.fragment}"' in target.read_text("utf-8")
    assert str(ROOT) not in str(page)
    for code in page.select("pre, code, .math, script"):
        code.extract()
    assert not re.findall(
        r"\{\{|\bnan\b|np\.float|\$\w|not valid for verdicts\.", page.article.text
    )


@each(CHAPTERS)
def test_all_that_a_page_loads_lies_inside_the_site(site, chapter):
    """So it loads the same files from any server as it does from the disk."""
    for tag in read(site, chapter).select("script[src], img[src], link[rel=stylesheet]"):
        path = unquote(urlsplit(tag.get("src") or tag["href"]).path)
        target = ((site / chapter.file).parent / path).resolve()
        assert target.is_relative_to(site) and target.is_file(), path


@each(LESSONS)
def test_a_lesson_has_its_opening_its_figures_and_its_exercises(site, chapter):
    page = read(site, chapter)
    opening = page.select_one(".admonition.opening").text
    assert re.search(r"\?.*Assumes.*Reading time\s+\d+ minutes", opening, re.S)
    assert 2 <= len(page.select("details.solution:not([open]):has(.cell_input)")) <= 4
    figures = page.select("article :is(figure, .tag_still)")
    assert page.select("article img") == [figure.img for figure in figures] != []
    for figure in figures:
        assert len(figure.img["alt"].split()) >= 5
        links = figure.select(".downloads a")
        png, pdf, csv = ((site / chapter.file).parent / link["href"] for link in links)
        assert png.read_bytes().startswith(b"\x89PNG") and pdf.read_bytes().startswith(b"%PDF")
        assert len(pd.read_csv(csv)) > 0


@each(CHAPTERS)
def test_every_mention_of_an_equation_links_to_it(site, chapter):
    article = read(site, chapter).article
    for link in article.select("a.equation"):
        assert link["href"].endswith(f"#eq-{link.text[-1]}")
    for part in article.select("a.equation, pre, code, script"):
        part.extract()
    assert not re.findall(r"Eqs?\.\s\d", article.text)


def test_every_column_of_a_figures_data_names_its_quantity(site):
    vague = {"x", "mean", "median", "value", "low", "high", "ratio", "change", "time", "rate", "sd"}
    vague |= {"t_stand", "n_success", "seconds", "theta", "omega", "first", "last", "measure"}
    for path in (site / "figures").glob("*.csv"):
        assert not vague & set(pd.read_csv(path, nrows=1)), path.name


def test_a_figures_data_opens_in_excel(site):
    for path in (site / "figures").glob("*.csv"):
        assert path.read_bytes().startswith(codecs.BOM_UTF8), path.name
        table = pd.read_csv(path)
        texts = [*table, *(x for x in table.to_numpy().ravel() if isinstance(x, str))]
        like_a_formula_or_a_date = r"[=+@]|-\D|\d+[-/]\d+$"
        assert not [x for x in texts if re.match(like_a_formula_or_a_date, x)], path.name


def test_the_data_of_the_methods_has_each_learners_own_parameters(site):
    table = pd.read_csv(site / "figures/methods.csv").drop_duplicates("method").set_index("method")
    has = table[["alpha", "lam", "rho", "mu", "n0", "power"]].notna().astype(int)
    assert has.loc["depression"].tolist() == [1, 1, 1, 1, 0, 0]
    assert has.loc["count"].tolist() == [1, 1, 0, 0, 1, 1]
    assert has.loc["constant α"].tolist() == has.loc["α-bound"].tolist() == [1, 1, 0, 0, 0, 0]


def test_the_claims_lead_to_the_notation_and_no_interval_has_equal_ends(site):
    assert read(site, find("claims")).select("article a[href='notation.html']")
    for chapter in CHAPTERS:
        assert not re.findall(r"\d \[([−\d.]+), \1\]", read(site, chapter).article.text), (
            chapter.name
        )


def test_the_bibliography_is_by_author_and_year(site):
    entries = read(site, find("bibliography")).select(".citation")
    labels = [entry.select_one(".label").text.strip("[]") for entry in entries]
    assert len(set(labels)) == len(labels) and "Singh and Sutton 1996" in labels
    assert all(re.fullmatch(r"\D+ (\d{4}[ab]?|n\.d\.)", label) for label in labels)
    assert entries[labels.index("Doya 2000")].select("a[href*='doi.org/10.1162']")


def test_only_lab_pages_load_the_widget_scripts(site):
    pages = {path.relative_to(site).as_posix(): path for path in site.rglob("*.html")}
    with_widgets = set(LABS.values()) - {FRONT, RACE}  # those two labs need no ipywidgets
    script = re.compile(r"<script[^>]*(require\.js|loader\.js|embed-amd|widget-state)")
    assert {name for name in pages if script.search(pages[name].read_text("utf-8"))} == with_widgets


def test_claims_json(site):
    rows = json.loads((site / "claims.json").read_bytes())
    assert len({row["id"] for row in rows}) == len(rows)
    assert {row["source"] for row in rows} == {"Kubota", "Bekolay & Eliasmith", "this book"}
    for row in rows:
        assert list(row) == [*PUBLISHED, "scale", "commit"] and row["scale"] == "paper"
        assert row["verdict"] in VERDICTS and row["unit"] and "nan" not in row["finding"].split()
        low, high = row["interval"]
        assert low is None or low <= row["estimate"] <= high, row["id"]
        assert row["change"] or not row["verdict"].endswith("with changes")


@every_version
def test_the_claims_of_an_earlier_version_compare_with_todays(site, folder, capsys):
    files = folder / "claims.json", site / "claims.json"
    assert main(["claims", *map(str, files)]) == 1  # they differ, which is no error
    said = capsys.readouterr().out
    assert all(f" {row['id']}: " in said for x in files for row in json.loads(x.read_bytes()))
    assert re.search(r"kubota-fewer-trials: .*\] → ", said)


def test_every_verdict_and_every_assert_is_as_the_prose_has_it():
    assert gather(LESSONS, "paper")["claims"] and not flags(all_chapters(), "paper")


def test_no_best_value_on_the_pendulum_lies_at_an_edge(site):
    assert "(edge)" not in read(site, find("why")).select_one("article").text


def test_the_scripts_of_others_come_with_their_licences(site):
    folder = site / "_static/vendor"
    assert b"MIT license" in (folder / "require.js").read_bytes()[:300]
    for name in (
        "anywidget",
        "ipywidgets",
        "html-manager",
        "mathjax",
        "pyodide",
        "numpy",
        "codemirror",
    ):
        [licence] = folder.glob(f"LICENSE-{name}*")
        assert b"copyright" in licence.read_bytes().lower()


def test_the_libraries_inside_pyodide_come_with_their_notices(site):
    """Each is known by a name that it leaves in Pyodide's compiled code."""
    signs = {
        "libffi": b"ffi_call",
        "Zstandard": b"ZSTD_",
        "libmpdec": b"mpd_",
        "HACL*": b"Hacl_",
        "Expat": b"XML_Parse",
        "bzip2": b"BZ2_",
        "zlib": b"inflate",
        "mimalloc": b"mimalloc",
        "Emscripten": b"emscripten_",
    }
    [compiled] = vendor.files_of(PYODIDE, ["pyodide.asm.wasm"]).values()
    notices = (site / "_static/vendor/LICENSE-pyodide.txt").read_text(encoding="utf-8")
    for library, sign in signs.items():
        assert sign in compiled and f"\n{library}: Copyright" in notices, library
    assert "Permission is hereby granted" in notices and "Redistributions in binary form" in notices


def test_the_front_page_can_be_drafted_before_any_lesson_has_run(tmp_path):
    for name in "chapters", "ci", "stdrl_lib", "_build/fetched":
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in "_config.yml", "_toc.yml":
        shutil.copy(ROOT / name, tmp_path)
    command = [sys.executable, "-m", "ci.book.build", "--draft", "index", "--scale", "smoke"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (tmp_path / "_build/draft/index/_build/html/chapters/index.html").exists()
