"""Each lesson's page holds its exercises. The build itself has tried each of their checks."""

from ci.book import results
from ci.book.exercises import exercises_of
from ci.tests.built.test_pages import LESSONS, each, read


def exercises(chapter):
    return [x for x, _, _ in exercises_of(results.assemble(chapter, "paper").cells)]


def test_most_exercises_run_in_the_page_and_many_ask_for_a_function():
    every = [x for chapter in LESSONS for x in exercises(chapter)]
    in_page = [x for x in every if x.in_page]
    assert len(in_page) >= 0.8 * len(every)
    assert sum(x.stub.startswith("def ") for x in in_page) >= 10


@each(LESSONS)
def test_a_page_shows_each_stub_or_else_links_to_the_notebook(site, chapter):
    shown = read(site, chapter).select(".exercise")
    for exercise, place in zip(exercises(chapter), shown, strict=True):
        assert place.select_one(".stub").text == exercise.stub
        assert ("in-page" in place["class"]) == exercise.in_page
        notebook = place["data-notebook"] if exercise.in_page else place.a["href"]
        assert ((site / chapter.file).parent / notebook).is_file()
