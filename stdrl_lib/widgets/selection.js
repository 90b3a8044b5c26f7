// The basal ganglia on their own: drag the saliences, and watch the nuclei.
import {
  Chart,
  clamp,
  fixed,
  html,
  keepDrawn,
  key,
  mean,
  player,
  range,
  status,
  write,
} from "./draw.js";
import { liveNetwork } from "./workers.js";

const COLORS = [COLOR.left, COLOR.right, COLOR.rival];
const BIN = 5; // milliseconds in a column of the rasters
const BINS = 80; // columns on show
const SETTLING = 20; // columns, before the outputs follow a change
const ROWS = 10; // neurons shown for each channel
const RELEASED = 0.1; // the thalamic output above which an action counts as released

/** One nucleus: the spikes of each channel as they scroll by, and bars of its decoded output. */
function drawNucleus(chart, name, columns, outputs) {
  const rows = outputs.length * ROWS;
  const room = chart.canvas.clientWidth < 250 ? 1.75 : 1.45; // for the bars and their numbers
  chart.begin([0, room * BINS], [rows, 0]).axes({ title: name, grid: false });
  chart.box(0, 0, BINS, rows, { alpha: 0.04 });
  columns.forEach((channels, t) =>
    channels.forEach(({ counts }, i) => {
      for (let j = 0; j < ROWS; j++)
        if (counts[j])
          chart.box(t, i * ROWS + j, t + 0.6, i * ROWS + j + 0.9, { color: COLORS[i] });
    }),
  );
  outputs.forEach((output, i) => {
    const [left, top] = [1.03 * BINS, i * ROWS];
    const right = left + 0.25 * BINS * clamp(output, 0, 1.1);
    chart.box(left, top + 2, right, top + ROWS - 2, { color: COLORS[i] });
    chart.text(fixed(output, 2), right, top + ROWS / 2, { align: "left", dx: 3, size: 11 });
  });
}

function render(view) {
  const { model, el } = view;
  const world = model.get("world");
  const names = world.nuclei.map(({ name }) => name);
  const network = liveNetwork(view);
  let [history, owed] = [[], 0];
  let unchanged = 0; // columns since a salience was moved

  /** Each channel's mean output in each nucleus, over the latest columns. */
  const meanOutputs = (bins) =>
    names.map((_, k) =>
      COLORS.map((_, i) => mean(history.slice(-bins).map((x) => x[k][i].output))),
    );

  /** The sentence is written once for each setting, so that the noise of spikes cannot flicker it. */
  function judge() {
    const thalamus = meanOutputs(BINS - SETTLING).at(-1);
    const released = thalamus.flatMap((output, i) =>
      output > RELEASED ? [`action ${i + 1}`] : [],
    );
    write(readout, `The thalamus releases ${released.join(" and ") || "no action"}.`);
  }

  const saliences = () => range(COLORS.length).map((i) => model.get(`salience_${i}`));
  function run(bins) {
    const salience = saliences();
    const take = (nuclei) => {
      history = [...history.slice(1 - BINS), nuclei];
      if (`${salience}` === `${saliences()}` && ++unchanged === BINS) judge();
      redraw();
    };
    return Promise.all(
      range(bins).map(() =>
        network.request({ job: "select", steps: BIN, salience, shown: ROWS }, take),
      ),
    );
  }

  /** While it is paused, it still answers a change. */
  let catchingUp = false;
  async function catchUp() {
    if (catchingUp) return;
    catchingUp = true;
    while (unchanged < BINS && toggle.textContent === "Play") await run(SETTLING);
    catchingUp = false;
  }

  const { toggle } = player(view, (seconds) => {
    if (network.busy()) return;
    owed += (250 * seconds) / BIN; // a quarter of real time
    run(Math.floor(owed));
    owed %= 1;
  });
  toggle.addEventListener("click", catchUp);
  const margins = { left: 2, right: 2, bottom: 4 };
  const charts = names.map((name) => new Chart(`Spikes and output of the ${name}`, 110, margins));
  const readout = status("p.readout");
  const legend = html("span", ...COLORS.map((color, i) => key(`action ${i + 1}`, color, "patch")));
  el.append(
    html("div.bar.spread", html("div.bar", toggle), legend),
    readout,
    html("div.pair.nuclei", ...charts.map((x) => x.canvas)),
  );

  const redraw = keepDrawn(view, () => {
    if (!history.length) return;
    const outputs = meanOutputs(SETTLING);
    const columnsOf = (k) => history.map((nuclei) => nuclei[k]);
    charts.forEach((chart, k) => drawNucleus(chart, names[k], columnsOf(k), outputs[k]));
  });
  function unsettle() {
    unchanged = 0;
    write(readout, "The circuit is settling…");
    catchUp();
  }
  network.restart(world);
  model.on("change", unsettle);
  unsettle();
}

export default { render };
