"""The book's chapters, as they stand in the source."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "_build"
SEEDS_IN_A_BUILD = 100  # a chapter that needs several counts up from its `seed`
SOLUTION = '<details class="solution">'


class BuildError(Exception):
    """The build cannot go on. The message says why."""


@dataclass(frozen=True)
class Chapter:
    """`file` is the entry in `_toc.yml`, such as `chapters/depression/synapse`."""

    file: str

    @property
    def name(self) -> str:
        return Path(self.file).name

    @property
    def part(self) -> str:
        return Path(self.file).parent.name

    @property
    def text(self) -> str:
        return (ROOT / f"{self.file}.md").read_text(encoding="utf-8")

    @property
    def has_code(self) -> bool:
        return "```{code-cell}" in self.text

    @property
    def is_lesson(self) -> bool:
        """Lessons run the experiments. The landing page and the reference sum them up."""
        return self.part not in ("chapters", "reference")

    @property
    def to_root(self) -> str:
        """The relative address of the site's root, from this chapter's page."""
        return "../" * self.file.count("/")

    def executed(self, edition: str) -> Path:
        return BUILD / "executed" / edition / f"{self.name}.ipynb"


def edition_of(parameters: dict[str, Any]) -> str:
    """The name under which a build keeps its files: `paper`, `smoke`, or such as `seed-1`."""
    number = parameters["seed"] // SEEDS_IN_A_BUILD
    return f"seed-{number}" if number else parameters["scale"]


def all_chapters() -> list[Chapter]:
    """Every page, in reading order."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    files = [entry["file"] for part in toc["parts"] for entry in part["chapters"]]
    return [Chapter(file) for file in [toc["root"], *files]]


def find(name: str) -> Chapter:
    """The chapter with this name or path."""
    for chapter in all_chapters():
        if chapter.name == Path(name).stem:
            return chapter
    names = ", ".join(chapter.name for chapter in all_chapters())
    raise BuildError(f"there is no chapter {name!r}; the chapters are {names}")


def is_stub(cell: Any) -> bool:
    """Whether a cell is the one in which a student answers an exercise."""
    return "stub" in cell.metadata.get("tags", [])
