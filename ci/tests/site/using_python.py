"""What a reader does to an editor in the page, for the tests."""

from playwright.sync_api import expect

STARTING = {"timeout": 120_000}  # for anything that has to start Python on a busy machine


def editor_of(place):
    """The editor in an exercise or a lab, which appears when the reader comes near."""
    place.scroll_into_view_if_needed()
    editor = place.get_by_role("textbox")
    expect(editor).to_be_visible(**STARTING)
    return editor


def written(place):
    return "\n".join(editor_of(place).locator(".cm-line").all_text_contents())


def write(place, code):
    """Paste some code over all that is there."""
    editor_of(place).press("ControlOrMeta+a")
    place.page.keyboard.insert_text(code)


def marked(exercise, code=None):
    """What Check says."""
    if code is not None:
        write(exercise, code)
    editor_of(exercise)
    exercise.get_by_role("button", name="Check").click()
    expect(exercise.locator(".mark")).not_to_be_empty(**STARTING)
    return exercise.locator(".mark").inner_text()
