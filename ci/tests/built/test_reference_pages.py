"""The reference, as it is rendered."""

import inspect
import pkgutil
import re

import pytest
from bs4 import BeautifulSoup

from ci.book.chapter import all_chapters

PAGES = [chapter.file for chapter in all_chapters() if chapter.name.startswith("api")]


def entries(site, file):
    """Each entry's HTML, and the object that it describes."""
    page = BeautifulSoup((site / f"{file}.html").read_bytes(), "html.parser")
    found = [x for x in page.select("dl.py") if x.dt.get("id")]
    return [(entry, pkgutil.resolve_name(entry.dt["id"])) for entry in found]


def field(entry, name):
    fields = entry.dd.find("dl", class_="field-list", recursive=False)
    labels = fields.find_all("dt", recursive=False) if fields else []
    return next((x.find_next_sibling() for x in labels if x.text.startswith(name)), None)


def names_in(annotation):
    """The names of the types that an annotation holds, without their modules."""
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return set(re.findall(r"(\w+)(?![\w.])", text)) - {"Optional", "Union", "NoneType", "None"}


@pytest.mark.parametrize("file", PAGES)
def test_the_types_on_the_page_are_the_annotations(site, file):
    for entry, thing in entries(site, file):
        if returned := field(entry, "Return type"):
            annotation = inspect.signature(thing).return_annotation
            assert names_in(returned.text) == names_in(annotation), entry.dt["id"]
        parameters = field(entry, "Parameters")
        for line in parameters.select("p:has(> strong)") if parameters else []:
            about = inspect.signature(thing).parameters.get(line.strong.text)
            for link in line.select("a[href*='#stdrl_lib']") if about else []:
                linked = pkgutil.resolve_name(link["href"].partition("#")[2])
                annotation = inspect.formatannotation(about.annotation)
                is_loose = "Any" in annotation
                assert is_loose or f"{linked.__module__}.{linked.__name__}" in annotation, line.text


@pytest.mark.parametrize("file", PAGES)
def test_every_method_and_property_is_in_its_classes_example(site, file):
    for entry, _ in entries(site, file):
        if {"method", "property"} & set(entry["class"]):
            owner, name = entry.find_parent("dl", class_="py"), entry.dt["id"].rpartition(".")[2]
            examples = "\n".join(x.text for x in owner.select(".highlight"))
            assert re.search(rf"(\.|def ){name}\b|{name} = ", examples), entry.dt["id"]
