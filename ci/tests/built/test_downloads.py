"""The PDF and the zip."""

import re
import unicodedata
import zipfile

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from ci.book.chapter import all_chapters

pytestmark = pytest.mark.xdist_group("pdf")
CHAPTERS = all_chapters()


@pytest.fixture(scope="module")
def pdf(site, require):
    """The PDF, and the text of each of its pages."""
    require((site / "stdrl.pdf").exists(), "the site was built without --downloads")
    reader = PdfReader(site / "stdrl.pdf")
    texts = [unicodedata.normalize("NFKC", page.extract_text()) for page in reader.pages]
    return reader, [" ".join(text.split()) for text in texts]


def test_the_pdf_has_its_maths_and_tables_and_no_words_for_a_screen(pdf):
    text = " ".join(pdf[1])
    assert not re.findall(r"\\(?:alpha|frac|rho|delta|\()", text)  # raw TeX
    assert re.search(r"two products \d\.\d\d → \d\.\d\d 1\.75 → 1\.00 \S+ 65 ", text)
    assert not re.findall(r"(?i)\b(?:unfold|folded|drag|tap|fast-forward|show the code)\b", text)


def test_the_pdfs_bookmarks_and_contents_lead_to_each_chapter(pdf, site):
    reader, pages = pdf
    bookmarks = [x for x in reader.outline if not isinstance(x, list)]
    sources = [(site / f"{chapter.file}.html").read_bytes() for chapter in CHAPTERS]
    titles = [BeautifulSoup(x, "html.parser").article.h1.text.removesuffix("#") for x in sources]
    assert [x.title for x in bookmarks] == titles
    [contents] = [page for page in pages if page.startswith("Contents")]
    for bookmark in bookmarks[1:]:
        number = reader.get_destination_page_number(bookmark)
        title = bookmark.title.replace(" ", "")
        assert title in pages[number].replace(" ", "")
        assert f"{title}{number + 1}" in contents.replace(" ", "")


def test_the_zip_holds_the_site_in_one_folder(site, require):
    require((site / "stdrl-site.zip").exists(), "the site was built without --downloads")
    with zipfile.ZipFile(site / "stdrl-site.zip") as packed:
        names, front = packed.namelist(), packed.read("stdrl-site/chapters/index.html").decode()
    assert "stdrl-site.zip" in (site / "chapters/index.html").read_text(encoding="utf-8")
    assert "stdrl-site.zip" not in front and "stdrl.pdf" in front
    assert all(name.startswith("stdrl-site/") for name in names)
    files = [*(f"{chapter.file}.html" for chapter in CHAPTERS), "index.html", "stdrl.pdf"]
    assert {f"stdrl-site/{file}" for file in files} <= set(names)
