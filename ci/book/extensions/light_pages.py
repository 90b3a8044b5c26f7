"""A Sphinx extension that keeps MathJax off a page with no formulas.

Sphinx also loads it on any page whose table of contents leads to some, as the front page's does.
"""

from typing import Any


def _drop_mathjax(app: Any, page: str, _: Any, context: dict[str, Any], doctree: Any) -> None:
    if 'class="math' not in context.get("body", ""):
        scripts = context["script_files"]
        scripts[:] = [x for x in scripts if app.config.mathjax_path not in str(x.filename)]


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", _drop_mathjax, priority=900)  # after Sphinx has added it
    return {"parallel_read_safe": True}
