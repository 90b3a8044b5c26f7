"""The book that was built has the results of the record, which it never read."""

import codecs
import json

from ci.book import results
from ci.book.chapter import all_chapters
from ci.record import of_build, stored


def test_the_build_agrees_with_the_record():
    built, record = of_build.pages(), stored.read()
    assert not stored.faults(built, record), f"{stored.report(built, record)}\n{record['command']}"


def test_the_record_covers_every_published_claim_and_figure(site):
    recorded = {name: x for page in of_build.pages().values() for name, x in page.items()}
    for claim in json.loads((site / "claims.json").read_bytes()):
        assert recorded[f"claim {claim['id']}"] == {key: claim[key] for key in of_build.OF_A_CLAIM}
    for data in (site / "figures").glob("*.csv"):
        text = data.read_bytes().removeprefix(codecs.BOM_UTF8)
        assert recorded[f"figure {data.stem}"] == stored.digest(text)


def test_no_chapter_reads_the_record():
    for chapter in (x for x in all_chapters() if x.has_code):
        run = results.stored(chapter, "paper")
        assert not any("ci/record" in name for name in run.metadata.stdrl.files), chapter
        assert not any(stored.RECORD.name in cell.source for cell in run.cells), chapter
