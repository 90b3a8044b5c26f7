// The basal ganglia on their own: drag the saliences, and watch the nuclei.
import { Chart, clamp, fixed, html, keepDrawn, key, player, range, write } from "./draw.js";
import { liveNetwork } from "./workers.js";

const COLORS = [COLOR.left, COLOR.right, COLOR.rival];
const BIN = 5; // milliseconds in a column of the rasters
const BINS = 80; // columns on show
const ROWS = 10; // neurons shown for each channel
const RELEASED = 0.1; // the thalamic output above which an action counts as released

/** One nucleus: the spikes of each channel as they scroll by, and bars of its decoded output. */
function drawNucleus(chart, name, columns, outputs) {
  const rows = outputs.length * ROWS;
  chart.begin([0, 1.45 * BINS], [rows, 0]).axes({ title: name, grid: false });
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

  function run(bins) {
    const salience = range(COLORS.length).map((i) => model.get(`salience_${i}`));
    for (let i = 0; i < bins; i++)
      network.request({ job: "select", steps: BIN, salience }, (nuclei) => {
        history = [...history.slice(1 - BINS), nuclei];
        redraw();
      });
  }

  const { toggle } = player(view, (seconds) => {
    if (network.busy()) return;
    owed += (250 * seconds) / BIN; // a quarter of real time
    run(Math.floor(owed));
    owed %= 1;
  });
  const margins = { left: 2, right: 2, bottom: 4 };
  const charts = names.map((name) => new Chart(`Spikes and output of the ${name}`, 110, margins));
  const readout = html("p.readout");
  const legend = html("span", ...COLORS.map((color, i) => key(`action ${i + 1}`, color, "patch")));
  el.append(
    html("div.bar.spread", html("div.bar", toggle), legend),
    html("div.pair", ...charts.map((x) => x.canvas)),
    readout,
  );

  const redraw = keepDrawn(view, () => {
    if (!history.length) return;
    const recent = history.slice(-12);
    const outputs = names.map((_, k) =>
      COLORS.map(
        (_, i) => recent.reduce((sum, nuclei) => sum + nuclei[k][i].output, 0) / recent.length,
      ),
    );
    charts.forEach((chart, k) =>
      drawNucleus(
        chart,
        names[k],
        history.map((nuclei) => nuclei[k]),
        outputs[k],
      ),
    );
    const released = outputs
      .at(-1)
      .flatMap((output, i) => (output > RELEASED ? [`action ${i + 1}`] : []));
    write(readout, `The thalamus releases ${released.join(" and ") || "no action"}.`);
  });
  network.restart(world);
  run(BINS);
  model.on("change", () => toggle.textContent === "Play" && run(BINS / 4)); // paused, it still answers
}

export default { render };
