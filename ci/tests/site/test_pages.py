"""The built site, as files and in a browser."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from ci.book.build import PUBLISHED, gather
from ci.book.chapter import ROOT, all_chapters, find
from stdrl_lib.book.claim import VERDICTS

CHAPTERS = all_chapters()
LESSONS = [chapter for chapter in CHAPTERS if chapter.is_lesson]


def each(chapters):
    return pytest.mark.parametrize("chapter", chapters, ids=lambda chapter: chapter.name)


def read(site, chapter):
    return BeautifulSoup((site / f"{chapter.file}.html").read_bytes(), "html.parser")


@each(CHAPTERS)
@pytest.mark.parametrize("from_file", [False, True], ids=["served", "file"])
def test_a_page_typesets_its_maths_logs_no_error_and_fits_a_phone(visit, chapter, from_file):
    page = visit(f"{chapter.file}.html", 390, from_file=from_file)
    formulas = page.locator("article .math").count()
    assert formulas or not chapter.is_lesson
    if formulas:
        page.evaluate("MathJax.startup.promise")
        assert page.locator("article .math:has(mjx-container svg)").count() == formulas
    assert page.locator("[data-mjx-error], [data-mml-node=mtext][fill=red]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_menu_opens_on_a_phone(visit):
    page = visit("chapters/index.html", 390)
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="A depressing synapse").click()
    page.wait_for_url("**/synapse.html")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_verdict_is_written_in_the_colour_of_the_prose(visit, scheme):
    page = visit("chapters/reference/claims.html", color_scheme=scheme)
    colour = "element => getComputedStyle(element).color"
    prose, card = (page.locator(x).first.evaluate(colour) for x in ("article p", ".statement"))
    assert card == prose


def test_the_root_leads_to_the_front_page_and_search_works_from_disk(visit):
    visit("index.html").wait_for_url("**/chapters/index.html")
    visit("search.html?q=vesicle", from_file=True).wait_for_selector("ul.search a[href*=synapse]")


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


@each(LESSONS)
def test_a_lesson_has_its_opening_its_figures_and_its_exercises(site, chapter):
    page = read(site, chapter)
    opening = page.select_one(".admonition.opening").text
    assert re.search(r"\?.*Assumes.*Reading time\s+\d+ minutes", opening, re.S)
    assert 2 <= len(page.select("details.solution:not([open]):has(.cell_input)")) <= 4
    assert page.select("article img") == page.select("article figure img") != []
    for figure in page.select("article figure"):
        assert len(figure.img["alt"].split()) >= 5
        links = figure.select(".downloads a")
        png, pdf, csv = ((site / chapter.file).parent / link["href"] for link in links)
        assert png.read_bytes().startswith(b"\x89PNG") and pdf.read_bytes().startswith(b"%PDF")
        assert len(pd.read_csv(csv)) > 0


def test_claims_json(site):
    rows = json.loads((site / "claims.json").read_bytes())
    assert len({row["id"] for row in rows}) == len(rows)
    assert {row["source"] for row in rows} == {"Kubota", "Bekolay & Eliasmith", "this book"}
    for row in rows:
        assert list(row) == [*PUBLISHED, "scale", "commit"] and row["scale"] == "paper"
        assert row["verdict"] in VERDICTS and row["unit"] and "nan" not in row["finding"].split()
        low, high = row["interval"]
        assert low is None or low <= row["estimate"] <= high, row["id"]
        assert row["change"] or row["verdict"] != "reproduced with changes"


def test_every_verdict_is_the_one_that_the_prose_is_written_for():
    rows = gather(LESSONS, "paper")["claims"]
    assert rows and not [row["id"] for row in rows if row["verdict"] != row["written_for"]]


def test_no_best_value_on_the_pendulum_lies_at_an_edge(site):
    assert "(edge)" not in read(site, find("why")).select_one("article").text


def test_the_scripts_of_others_come_with_their_licences(site):
    vendor = site / "_static/vendor"
    assert b"MIT license" in (vendor / "require.js").read_bytes()[:300]
    for name in "anywidget", "ipywidgets", "html-manager", "mathjax":
        [licence] = vendor.glob(f"LICENSE-{name}*")
        assert b"copyright" in licence.read_bytes().lower()


def test_the_front_page_can_be_drafted_before_any_lesson_has_run(tmp_path):
    for name in "chapters", "ci", "stdrl_lib", "_build/npm":
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in "_config.yml", "_toc.yml":
        shutil.copy(ROOT / name, tmp_path)
    command = [sys.executable, "-m", "ci.book.build", "--draft", "index", "--scale", "smoke"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (tmp_path / "_build/draft/index/_build/html/chapters/index.html").exists()


def test_the_pdf_and_the_zip(site, require):
    require((site / "stdrl.pdf").exists(), "the site was built without --downloads")
    text = " ".join(" ".join(p.extract_text() for p in PdfReader(site / "stdrl.pdf").pages).split())
    assert "A depressing synapse" in text and "Bibliography" in text
    assert not re.findall(r"\\(?:alpha|frac|rho|delta|\()", text)  # raw TeX
    with zipfile.ZipFile(site / "stdrl-site.zip") as packed:
        names, front = packed.namelist(), packed.read("chapters/index.html").decode()
    assert "stdrl-site.zip" in (site / "chapters/index.html").read_text(encoding="utf-8")
    assert "stdrl-site.zip" not in front and "stdrl.pdf" in front and "stdrl.pdf" in names
    assert {f"{chapter.file}.html" for chapter in CHAPTERS} | {"index.html"} <= set(names)
