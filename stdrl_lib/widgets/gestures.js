// Tells a tap and a sideways drag from a finger that is only scrolling the page.

const SLOP = { touch: 8, mouse: 2, pen: 4 }; // pixels that a pointer may stray during a tap

/** Calls `tap(event)`, or else `drag(event, first)` at each move and then `drop(event)`. */
export function onGesture(target, { tap = () => {}, drag, drop = () => {} }) {
  let first = null; // the event that began the gesture
  let dragging = false;
  target.addEventListener("pointerdown", (event) => ([first, dragging] = [event, false]));
  target.addEventListener("pointermove", (event) => {
    if (!first) return;
    const across = Math.abs(event.clientX - first.clientX);
    const down = Math.abs(event.clientY - first.clientY);
    const mayScroll = event.pointerType === "touch" && down >= across;
    dragging ||= !mayScroll && Math.max(across, down) > SLOP[event.pointerType];
    if (dragging) drag(event, first);
  });
  const finish = (event) => {
    if (first && dragging) drop(event);
    else if (first && event.type === "pointerup") tap(event);
    first = null;
  };
  target.addEventListener("pointerup", finish);
  target.addEventListener("pointercancel", finish); // the browser has taken it for a scroll
}

/** Make an element follow a pointer that leaves it, and let the page scroll from it. */
export function draggable(target) {
  target.classList.add("draggable");
  target.addEventListener("pointerdown", (event) => target.setPointerCapture(event.pointerId));
  return target;
}
