// Mends what ipywidgets' sliders do badly: their names, fingers, and typed numbers.
import { onGesture } from "./gestures.js";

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
 * A slider jumps as soon as a finger lands on it, even one that is about to scroll. So it is not
 * told of touches. A tap reaches it as a click anyway, and we pass on a sideways drag as a mouse's.
 */
function letFingersScroll(lab) {
  const hide = (event) => event.target.closest(".noUi-target") && event.stopPropagation();
  lab.addEventListener("touchstart", hide, { capture: true, passive: true });
  let held = null;
  const send = (type, clientX) =>
    held.dispatchEvent(new MouseEvent(type, { clientX, bubbles: true, buttons: 1 }));
  onGesture(lab, {
    drag(event, first) {
      const track = event.pointerType === "touch" && first.target.closest(".noUi-target");
      if (!track) return;
      if (!held) {
        held = track.querySelector(".noUi-handle");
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

/** A readout takes "0,7" for 0, and "1x" for 1. Make the first 0.7, and ignore the second. */
function readTypedNumbers(lab) {
  const tidy = (event) => {
    const readout = event.target.closest(".widget-readout");
    if (!readout || (event.type === "keydown" && event.key !== "Enter")) return;
    const text = readout.textContent.trim().replace(",", ".").replace("−", "-");
    const wellFormed = readout.closest(".whole") ? /^\d+$/ : /^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i;
    readout.textContent = wellFormed.test(text) ? text : ""; // which restores the old value
  };
  for (const type of ["keydown", "blur"]) lab.addEventListener(type, tidy, { capture: true });
}

/** Mend the sliders of a lab, and any that are drawn in it later. */
export function mendSliders(lab, signal) {
  const changes = new MutationObserver(() => label(lab));
  changes.observe(lab, { childList: true, subtree: true });
  signal.addEventListener("abort", () => changes.disconnect());
  label(lab);
  letFingersScroll(lab);
  readTypedNumbers(lab);
}
