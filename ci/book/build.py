"""Run the chapters, build the site from their outputs, and only then replace the last one."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ci.book import pdf, results
from ci.book.browser import find_chromium
from ci.book.chapter import (
    BUILD,
    ROOT,
    SEEDS_IN_A_BUILD,
    BuildError,
    Chapter,
    all_chapters,
    edition_of,
    find,
)
from ci.book.execute import execute_all
from ci.book.in_kernel import REPORT_MIME
from ci.book.lock import one_build_at_a_time
from ci.book.stage import stage_book
from ci.record import of_build, short_runs, stored

PUBLISHED = (
    "id",
    "source",
    "statement",
    "criterion",
    "estimate",
    "interval",
    "unit",
    "finding",
    "change",
    "verdict",
)


def _commit() -> str:
    """The commit that is being built, or "none" where the source came without git."""
    if not shutil.which("git"):
        return "none"
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    described = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return described.stdout.strip() or "none"


def gather(lessons: list[Chapter], edition: str) -> dict[str, Any]:
    """What the summary pages report: the claims and the processor times of the lessons' runs."""
    claims, seconds = [], {}
    for chapter in lessons:
        run = results.stored(chapter, edition)
        claims += [row | {"chapter": chapter.file} for row in results.claims(run)]
        seconds[chapter.name] = run.metadata.stdrl.cpu
    return {"claims": claims, "seconds": seconds}


def flags(chapters: list[Chapter], edition: str) -> list[str]:
    """Each verdict that the prose does not expect, and each of its asserts that failed."""
    found = []
    for chapter in (chapter for chapter in chapters if chapter.has_code):
        run = results.stored(chapter, edition)
        found += [
            f"{row['id']}: {row['verdict']}, but written for {row['written_for']}"
            for row in results.claims(run)
            if row["verdict"] != row["written_for"]
        ]
        reports = results.outputs(run, REPORT_MIME)
        found += [f"{chapter.file}.md: {line}" for x in reports for line in x["flagged"]]
    return found


def site_of(edition: str) -> Path:
    """The folder of a finished build."""
    return BUILD / ("html" if edition == "paper" else edition)


def _jupyter_book(stage: Path, *options: str) -> Path:
    program = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    done = subprocess.run(
        [*program, "build", "--quiet", *options, str(stage)], stdout=subprocess.DEVNULL
    )
    if done.returncode:
        raise BuildError("Jupyter Book failed: see its messages above")
    return stage / "_build" / "html"


def archive(site: Path, target: Path) -> None:
    """Zip the site, in one folder. The zip cannot hold itself, so it loses the link to itself."""
    link = f'<a href="../{target.name}">zip</a>'.encode()
    paths = sorted(path for path in site.rglob("*") if path.is_file() and path != target)
    with ZipFile(target, "w") as packed:
        for path in paths:
            entry = ZipInfo.from_file(
                path, target.stem / path.relative_to(site)
            )  # with permissions
            packed.writestr(entry, path.read_bytes().replace(link, b"zip"), ZIP_DEFLATED)


def publish(built: Path, site: Path) -> None:
    """Swap the new site in. If that fails, the old one is put back."""
    old = site.with_name(f"{site.name}.old")
    if site.exists():
        shutil.rmtree(old, ignore_errors=True)
        site.rename(old)
    try:
        built.rename(site)
    finally:
        if old.exists() and not site.exists():
            old.rename(site)
    shutil.rmtree(old, ignore_errors=True)


def run_chapters(args: argparse.Namespace, parameters: dict[str, Any]) -> dict[str, Any]:
    """Run each chapter whose last results are out of date. Returns what `gather` finds in them.

    The lessons come first, since the front page and the closing pages sum them up.
    """
    chapters = all_chapters()
    lessons = [chapter for chapter in chapters if chapter.is_lesson]
    forced = chapters if args.fresh else [find(name) for name in args.chapter or []]
    execute_all(lessons, parameters, forced)
    summary = gather(lessons, edition_of(parameters))
    summary |= {"commit": _commit(), "downloads": args.downloads}
    execute_all([x for x in chapters if not x.is_lesson], parameters | summary, forced)
    return summary


def build(args: argparse.Namespace, parameters: dict[str, Any]) -> Path:
    """Run the chapters, and build the whole site from their outputs."""
    summary = run_chapters(args, parameters)
    chapters, edition = all_chapters(), edition_of(parameters)
    print("Making the site", flush=True)
    stage = BUILD / "stage" / edition
    stage_book(chapters, edition, stage, os.environ.get("STDRL_SITE_URL", ""))
    site = _jupyter_book(stage, "--warningiserror", "--keep-going")
    if missing := [c.file for c in chapters if not (site / f"{c.file}.html").exists()]:
        raise BuildError(f"Jupyter Book wrote no page for {', '.join(missing)}")
    rows = [
        {key: row[key] for key in PUBLISHED} | {"scale": args.scale, "commit": summary["commit"]}
        for row in summary["claims"]
    ]
    text = json.dumps(rows, indent=1, ensure_ascii=False, allow_nan=False)
    (site / "claims.json").write_text(text, encoding="utf-8")
    wheel = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(site)]
    subprocess.run(wheel, cwd=ROOT, check=True, env=os.environ | {"HATCH_QUIET": "1"})
    if args.downloads:
        pdf.print_book(site, chapters, site / "stdrl.pdf")
        archive(site, site / "stdrl-site.zip")
    publish(site, site_of(edition))
    return site_of(edition) / "index.html"


def draft(chapter: Chapter, parameters: dict[str, Any], fresh: bool) -> Path:
    """Build one page by itself, with its links to other pages left dead.

    A page that sums up the lessons sees those whose results are current.
    """
    lessons = [x for x in all_chapters() if x.is_lesson and results.is_current(x, parameters)]
    summary = gather(lessons, edition_of(parameters)) | {"commit": _commit()}
    execute_all([chapter], parameters | summary, [chapter] if fresh else [])
    stage = BUILD / "draft" / chapter.name
    stage_book([chapter], edition_of(parameters), stage, "")
    toc = f"format: jb-book\nroot: {chapter.file}\n"
    if chapter.name != "bibliography":
        works = stage / "works.md"
        works.write_text("# Works\n```{bibliography}\n```\n", encoding="utf-8")
        toc += "chapters:\n- file: works\n"
    (stage / "_toc.yml").write_text(toc, encoding="utf-8")
    return _jupyter_book(stage) / f"{chapter.file}.html"


def retune(names: list[str], parameters: dict[str, Any]) -> None:
    """Search again, for some lessons or for all. Runs that are in the cache are not repeated."""
    searching = [x for x in all_chapters() if x.is_lesson and "book.tune(" in x.text]
    chosen = [find(name) for name in names] or searching
    if without := [chapter.name for chapter in chosen if chapter not in searching]:
        raise BuildError(f"{', '.join(without)} has no search")
    print("Searching", flush=True)
    execute_all(chosen, parameters, chosen, retune=True)
    results.digests.cache_clear()  # the stored searches have changed


def compare_with_record(renew: bool) -> None:
    """Say how the book that was just built compares with the record, and perhaps renew that."""
    built = of_build.pages()
    print(stored.report(built, stored.read()))
    if renew:
        stored.write(built, short_runs.digests())
        print("The record is renewed. Read the prose of any page above against its new results.")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python ci/build.py", description=__doc__)
    add = parser.add_argument
    add(
        "--scale",
        choices=["paper", "smoke"],
        default="paper",
        help="smoke: a preview, in _build/smoke",
    )
    add("--chapter", nargs="+", metavar="NAME", help="run these again, even if they are current")
    add("--draft", metavar="NAME", help="build this one page alone, in _build/draft")
    add("--no-site", action="store_true", help="only run the chapters, as the tests do")
    add("--fresh", action="store_true", help="run everything again, from an empty cache")
    add("--downloads", action="store_true", help="also make the PDF and the zip (needs Chromium)")
    add("--effort", type=int, default=1, help="scale up the comparisons beyond the papers")
    add(
        "--retune",
        nargs="*",
        metavar="NAME",
        help="first renew the stored searches of these, or all",
    )
    add("--seed", type=int, default=0, help="repeat the reported runs on others, in _build/seed-N")
    add("--record", action="store_true", help="renew the record, and list the pages that moved")
    args = parser.parse_args()
    args.as_published = args.scale == "paper" and args.effort == 1 and not args.seed
    args.as_published &= not (args.draft or args.no_site)
    if args.record and not args.as_published:
        parser.error("--record needs the whole book, at its usual scale, effort and seed")
    if args.record and stored.software()["platform"] != stored.PLATFORM:
        parser.error(f"--record needs {stored.PLATFORM}, on which the same bits are promised")
    if args.retune is not None and args.effort != 1:
        parser.error("--retune stores the searches of the usual effort")
    if args.seed < 0 or (args.seed and args.scale != "paper"):
        parser.error("--seed must be a whole number from 0, and needs the paper's scale")
    if args.no_site and (args.draft or args.downloads):
        parser.error("--draft and --downloads make a site, so they do not go with --no-site")
    if args.effort < 1:
        parser.error("--effort must be at least 1")
    if args.downloads and not find_chromium():
        parser.error("--downloads needs Chromium or Chrome, on PATH or in STDRL_CHROMIUM")
    return args


def _make(args: argparse.Namespace, parameters: dict[str, Any]) -> str:
    """Do what the options ask for, and say what was made."""
    if args.retune is not None:
        retune(args.retune, parameters)
    if args.no_site:
        run_chapters(args, parameters)
        return "Ran the chapters"
    page = (
        draft(find(args.draft), parameters, args.fresh) if args.draft else build(args, parameters)
    )
    return f"Built {page.relative_to(ROOT)}"


def _make_and_report(args: argparse.Namespace) -> None:
    parameters = {"scale": args.scale, "effort": args.effort, "seed": SEEDS_IN_A_BUILD * args.seed}
    start = time.monotonic()
    made = _make(args, parameters)
    if args.scale == "paper":
        built = [find(args.draft)] if args.draft else all_chapters()
        for flag in flags(built, edition_of(parameters)):
            print(f"FLAG {flag}")
    print(f"{made} in {time.monotonic() - start:.0f} s")
    if args.as_published:
        compare_with_record(args.record)
    elif args.seed and not args.draft:
        print(stored.report_on_verdicts(of_build.pages(edition_of(parameters)), stored.read()))


def main() -> None:
    args = _arguments()
    try:
        with one_build_at_a_time(), tempfile.TemporaryDirectory() as empty:
            if args.fresh:
                os.environ["STDRL_CACHE"] = empty
            _make_and_report(args)
    except BuildError as error:
        sys.exit(f"Build failed, and the last site is unchanged: {error}")
    except KeyboardInterrupt:
        sys.exit("Build interrupted, and the last site is unchanged")


if __name__ == "__main__":
    main()
