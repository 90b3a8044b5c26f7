"""What every lab is made of: ipywidgets controls, linked in the browser to one anywidget view."""

import base64
import inspect
import json
import math
import re
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike

from stdrl_lib.figures import style

IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";$', re.MULTILINE)
COLORS = ["mechanism", "baseline", "left", "right", "control", "rival", "variant"]
KINDS = {
    widgets.Dropdown: "menu",
    widgets.BoundedIntText: "box",
    widgets.BoundedFloatText: "box",
    widgets.FloatLogSlider: "log",
}
READOUT = ".3"  # three significant digits, which is all that a lab uses, with no zeros after them


def _read(name: str) -> str:
    return (files("stdrl_lib.widgets") / name).read_text(encoding="utf-8")


def _sources(name: str) -> dict[str, str]:
    """A script, after those that it imports."""
    source = _read(f"{name}.js")
    earlier = {k: text for module in IMPORT.findall(source) for k, text in _sources(module).items()}
    return earlier | {name: IMPORT.sub("", source)}


def bundle(name: str) -> str:
    """A JavaScript file joined to its imports, since a widget or a worker must be one script."""
    return re.sub(r"^export (?!default)", "", "".join(_sources(name).values()), flags=re.MULTILINE)


def packed(values: ArrayLike) -> str:
    """An array as text for `packed.js`: its float32 numbers, row by row, in base 64."""
    return base64.b64encode(np.asarray(values, "<f4").tobytes()).decode()


def slider(label: str, value: float, low: float, high: float, step: float) -> Any:
    """A slider, of whole numbers if its step is one. Steps that miss `value` are made finer."""
    limits = {"min": low, "max": high, "description": label}
    if isinstance(step, int):
        return widgets.IntSlider(value, step=step, **limits)
    step = math.gcd(round(1000 * step), round(1000 * (value - low))) / 1000
    return widgets.FloatSlider(value, step=step, readout_format=READOUT, **limits)


def _described(name: str, control: Any) -> dict[str, Any]:
    """What the view needs to know to mend a control, or `host.js` to make its own copy of it."""
    kind = KINDS.get(type(control), "slider")
    live = kind != "box" and getattr(control, "continuous_update", True)
    about = {"name": name, "label": control.description, "kind": kind, "live": live}
    if not control.has_trait("index"):
        return about | {"min": control.min, "max": control.max, "step": control.step or "any"}
    labels = control._options_labels
    return about | {"options": labels, "min": 0, "max": len(labels) - 1, "step": 1}


class Lab(widgets.VBox):
    """Controls above a view. It needs no kernel, so it works in the built book too.

    The view runs `script`.js, and has a trait for each control and for each keyword. The trait of
    a control with options holds the index of the chosen one.
    """

    def __init_subclass__(cls) -> None:
        """Show each lab's own arguments in its help, and not those of every widget."""
        signature = inspect.signature(cls.__init__)
        cls.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])

    def __init__(self, script: str, controls: dict[str, Any], **data: Any) -> None:
        links = {k: (c, "index" if c.has_trait("index") else "value") for k, c in controls.items()}
        state = {name: getattr(*end) for name, end in links.items()} | data
        state["panel"] = [_described(name, control) for name, control in controls.items()]
        colors = json.dumps({name: getattr(style, name.upper()) for name in COLORS})
        members = {name: traitlets.Any().tag(sync=True) for name in state}
        code = {"_esm": f"const COLOR = {colors};\n{bundle(script)}", "_css": _read("lab.css")}
        self.view = type("View", (anywidget.AnyWidget,), members | code)(**state)
        self.controls = controls
        self.links = [widgets.jslink(end, (self.view, name)) for name, end in links.items()]
        panel = widgets.Box(list(controls.values()), _dom_classes=["lab-controls"])
        super().__init__([panel, self.view], _dom_classes=["lab", f"lab-{script}"])
