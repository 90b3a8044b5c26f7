// A recorded session in the maze. Everything follows two traits: the trial, and the time within it.
import { assign, clamp, keepDrawn, player } from "./draw.js";
import { mazeView } from "./maze_view.js";
import { unpack } from "./packed.js";

function render(view) {
  const { model } = view;
  const [trials, bits] = ["trials", "bits"].map(model.get);
  const { toggle, play } = player(view, (seconds) => {
    if (!shown.playOn(seconds)) return;
    const trial = model.get("trial");
    trial < trials.length ? assign(model, { trial: trial + 1, time: 0 }) : play(false);
  });
  const shown = mazeView(view, toggle);
  shown.session.onDrag((x) => assign(model, { trial: clamp(Math.round(x), 1, trials.length) }));
  const bytes = bits.byteLength / trials.length; // a trial's spikes, eight to a byte

  keepDrawn(view, () => {
    const now = model.get("trial");
    const bit = (_, at) => (bits.getUint8((now - 1) * bytes + (at >> 3)) >> (at & 7)) & 1;
    const spikes = Uint8Array.from({ length: 8 * bytes }, bit);
    shown.draw(trials, now, trials.length, { spikes, output: unpack(trials[now - 1].output) });
  });
}

export default { render };
