"""Labs as plain HTML, which needs none of ipywidgets' scripts.

Those scripts are too heavy for the front page. And a JupyterLab finds newly installed ones only
when its page is reloaded, so the notebooks that readers download do without them too.
"""

import json
import uuid
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from stdrl_lib.widgets.lab import Lab, bundle


def as_html(lab: Lab) -> str:
    """An element, and the script that puts the lab in it."""
    names = [x for x in lab.view.keys if not (x.startswith("_") or hasattr(widgets.DOMWidget, x))]
    parts = {
        "classes": lab._dom_classes,
        "script": lab.view._esm,
        "style": lab.view._css,
        "state": {name: getattr(lab.view, name) for name in names},
    }
    place, data = f"lab-{uuid.uuid4().hex}", json.dumps(parts).replace("<", r"\u003c")
    start = f'host(document.getElementById("{place}"), {data});'
    return f'<div id="{place}"></div><script type="module">{bundle("host")}{start}</script>'


def show_labs_as_html() -> None:
    """Make this notebook show the chapters' labs in that way."""

    def formats(lab: Lab) -> dict[str, Any]:
        if lab.view.has_trait("bits"):  # a recorded maze holds bytes, which only a widget can send
            return lab._repr_mimebundle_()
        return {"text/html": as_html(lab), "text/plain": "Run this cell to see its lab."}

    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(Lab, formats)
