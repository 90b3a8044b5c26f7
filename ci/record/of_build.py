"""The results of the last build, in the form in which they are recorded."""

from typing import Any

from ci.book import results
from ci.book.chapter import Chapter, all_chapters
from ci.book.in_kernel import FIGURE_MIME, REPORT_MIME
from ci.record.stored import Pages, digest

OF_A_CLAIM = "verdict", "estimate", "interval", "finding"
OF_THE_BUILD = "offline"  # this field depends on whether the downloads were made, and is no result


def _printed(output: Any) -> str:
    """What a reader sees of a table or of printed text."""
    if output.get("name") == "stdout":
        return "".join(output.text)
    data = output.get("data", {})
    if 'class="book-table"' in (html := "".join(data.get("text/html", ""))):
        return html
    is_text = data.keys() <= {"text/plain", "text/latex"}  # and no figure, lab or card
    return "".join(data.get("text/plain", "")) if is_text else ""


def _page(chapter: Chapter, edition: str) -> dict[str, Any]:
    notebook, run = results.assemble(chapter, edition), results.stored(chapter, edition)
    found: dict[str, Any] = {
        f"claim {x['id']}": {key: x[key] for key in OF_A_CLAIM} for x in results.claims(run)
    }
    printed = ""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            printed += _printed(output)
            if figure := output.get("data", {}).get(FIGURE_MIME):
                found[f"figure {cell.metadata.figure}"] = digest(figure["csv"].encode())
    if printed:
        found["tables"] = digest(printed.encode())
    # The fields are kept whole, so that `git diff` shows which sentences to read again.
    fields = {
        f"{report['section']}: {field}": value
        for report in results.outputs(run, REPORT_MIME)
        for field, value in report["fields"].items()
        if field != OF_THE_BUILD
    }
    return found | {"numbers in the text": fields} if fields else found


def pages(edition: str = "paper") -> Pages:
    """Every page with results. The reference only repeats them, or describes the build itself."""
    chapters = [x for x in all_chapters() if x.has_code and x.part != "reference"]
    return {chapter.file: _page(chapter, edition) for chapter in chapters}
