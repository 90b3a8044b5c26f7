// Mends what ipywidgets' sliders do badly: their names, pointers that do not drag, and typed text.
import { onGesture } from "./gestures.js";

/** What lab.py says of the control to which an element belongs. */
function controlOf(element, model) {
  const controls = [...element.closest(".lab-controls").children];
  return model.get("panel")[controls.findIndex((control) => control.contains(element))];
}

/** A slider's handle has no name, and reads out its position and not its value. */
function label(lab) {
  for (const handle of lab.querySelectorAll(".noUi-handle")) {
    const slider = handle.closest(".widget-slider");
    const readout = slider.querySelector(".widget-readout");
    handle.ariaLabel = slider.querySelector("label").textContent;
    handle.ariaValueText = readout.textContent;
    if (readout.isContentEditable)
      Object.assign(readout, { role: "textbox", ariaLabel: handle.ariaLabel });
  }
}

/**
 * A slider jumps as soon as a finger lands on it, even one that is about to scroll. And a click on
 * its handle rounds a value that lies between two steps. So it is told of neither until they have
 * become a sideways drag. A tap on its track reaches it as a click anyway.
 */
function waitForDrags(lab) {
  const hide = (event) => event.target.closest(".noUi-target") && event.stopPropagation();
  lab.addEventListener("touchstart", hide, { capture: true, passive: true });
  const hideOnHandle = (event) => {
    const handle = event.isTrusted && event.target.closest(".noUi-handle");
    if (!handle) return;
    event.stopPropagation();
    event.preventDefault(); // or the drag would select text
    handle.focus({ preventScroll: true });
  };
  lab.addEventListener("mousedown", hideOnHandle, { capture: true });

  let held = null;
  const send = (type, clientX) =>
    held.dispatchEvent(new MouseEvent(type, { clientX, bubbles: true, buttons: 1 }));
  lab.addEventListener("pointerdown", ({ target, pointerId }) => {
    target.closest(".noUi-handle")?.setPointerCapture(pointerId); // it may leave the lab
  });
  onGesture(lab, {
    drag(event, first) {
      const grip = event.pointerType === "touch" ? ".noUi-target" : ".noUi-handle";
      if (!first.target.closest(grip)) return;
      if (!held) {
        held = first.target.closest(".noUi-target").querySelector(".noUi-handle");
        const { left, right } = held.getBoundingClientRect();
        send("mousedown", (left + right) / 2);
      }
      send("mousemove", event.clientX);
    },
    drop(event) {
      if (held) send("mouseup", event.clientX);
      held = null;
    },
  });
}

/**
 * A readout takes "0,7" for 0 and "1x" for 1, and that of a slider with options takes nothing at
 * all. Here each applies what is typed, or else shows again what is in force.
 */
function readTypedText(lab, model) {
  let onFocus = "";
  const read = (event) => {
    const readout = event.target.closest(".widget-readout");
    if (!readout || (event.type === "keydown" && event.key !== "Enter")) return;
    if (event.type === "focus") return void (onFocus = readout.textContent);
    const { name, options, step } = controlOf(readout, model);
    const text = readout.textContent.trim().toLowerCase().replace(",", ".").replace("−", "-");
    const wellFormed = step >= 1 && !options ? /^\d+$/ : /^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/;
    if (options) {
      const i = options.findIndex((x) => x === text || (wellFormed.test(text) && +x === +text));
      if (i >= 0) (model.set(name, i), model.save_changes());
      readout.textContent = options[model.get(name)];
    } else if (readout.textContent !== onFocus || event.type === "keydown") {
      readout.textContent = wellFormed.test(text) ? text : ""; // which restores the old value
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // ipywidgets would apply even the rounded text of one that was passed by
  };
  for (const type of ["focus", "keydown", "blur"])
    lab.addEventListener(type, read, { capture: true });
}

/** A box for a number would apply a part of what it cannot take, and go on showing the whole. */
function refuseBadNumbers(lab, model) {
  const check = (event) => {
    const box = event.target.closest(".lab-controls [type=number]");
    if (!box || (box.value !== "" && box.validity.valid)) return;
    box.value = model.get(controlOf(box, model).name);
    event.stopPropagation();
  };
  lab.addEventListener("change", check, { capture: true });
}

/** Mend the sliders of a lab, and any that are drawn in it later. */
export function mendSliders(lab, { model, signal }) {
  const changes = new MutationObserver(() => label(lab));
  changes.observe(lab, { childList: true, subtree: true });
  signal.addEventListener("abort", () => changes.disconnect());
  // Without this mark on the very element that has the focus, JupyterLab takes its arrow keys.
  lab.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = true));
  label(lab);
  waitForDrags(lab);
  readTypedText(lab, model);
  refuseBadNumbers(lab, model);
}
