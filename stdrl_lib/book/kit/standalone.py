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

KINDS = {
    widgets.Dropdown: "menu",
    widgets.BoundedIntText: "box",
    widgets.BoundedFloatText: "box",
    widgets.FloatLogSlider: "log",
}


def _control(name: str, control: Any) -> dict[str, Any]:
    """What `host.js` needs to know to make its own copy of a control."""
    kind = KINDS.get(type(control), "slider")
    live = kind != "box" and getattr(control, "continuous_update", True)
    about = {"name": name, "label": control.description, "kind": kind, "live": live}
    if not control.has_trait("index"):
        return about | {"min": control.min, "max": control.max, "step": control.step or "any"}
    labels = control._options_labels
    return about | {"options": labels, "min": 0, "max": len(labels) - 1, "step": 1}


def as_html(lab: Lab) -> str:
    """An element, and the script that puts the lab in it."""
    names = [x for x in lab.view.keys if not (x.startswith("_") or hasattr(widgets.DOMWidget, x))]
    parts = {
        "classes": lab._dom_classes,
        "script": lab.view._esm,
        "style": lab.view._css,
        "controls": [_control(name, control) for name, control in lab.controls.items()],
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
