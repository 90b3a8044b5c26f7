// The living rat. Its worker runs a trial at a time, under the settings of that moment.
import { assign, button, keepDrawn, player, status, write } from "./draw.js";
import { mazeView } from "./maze_view.js";
import { liveNetwork } from "./workers.js";

const SPAN = 120; // trials on show
const LEAP = 40; // trials in a fast-forward
const BATCH = 4; // of those, between two drawings

function render(view) {
  const { model, el } = view;
  const network = liveNetwork(view);
  let [trials, latest, owed] = [[], null, 0];

  /** Run some more trials, and show the last at `time`. */
  function run(count, time) {
    const settings = {
      chances: ["p_left", "p_right"].map(model.get),
      gains: ["positive_gain", "negative_gain"].map(model.get),
      lesioned: model.get("lesions")[model.get("lesion")],
    };
    return network.request({ job: "trials", count, ...settings }, (done) => {
      trials.push(
        ...done.map(({ chances, arm, reward, values }) => ({ chances, arm, reward, values })),
      );
      latest = done.at(-1);
      assign(model, { time });
      redraw();
    });
  }

  async function leap() {
    play(false);
    const leaping = owed > 0;
    owed += LEAP;
    if (leaping) return;
    const [start, before] = [performance.now(), trials.length];
    while (owed > 0) {
      owed -= BATCH;
      await run(BATCH, shown.length);
    }
    const speed = ((trials.length - before) * shown.length) / (performance.now() - start);
    if (speed > 0) write(pace, `That ran at ${Math.round(speed)} times real time.`);
  }

  function reset() {
    play(false);
    [trials, latest, owed] = [[], null, 0];
    network.restart(model.get("world"));
    write(pace, "");
    run(1, shown.length);
  }

  const { toggle, play } = player(view, (seconds) => {
    if (!network.busy() && shown.playOn(seconds)) run(1, 0);
  });
  const next = button("Next trial", () => (play(false), run(1, shown.length)));
  const shown = mazeView(view, toggle, next, button("Fast-forward", leap), button("Reset", reset));
  const pace = status("p.note.pace");
  el.append(pace);
  const redraw = keepDrawn(view, () => latest && shown.draw(trials, trials.length, SPAN, latest));
  reset();
}

export default { render };
