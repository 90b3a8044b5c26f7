// A network learns a function: its output, its weights, and its silent cells.
import { Chart, button, clamp, fixed, html, keepDrawn, key, mean, player, write } from "./draw.js";
import { liveNetwork } from "./workers.js";

const STRETCH = 1000; // steps of training between two drawings
const TEST = 2000; // steps
const LEAP = 20; // stretches in a fast-forward

function drawOutput(chart, rows) {
  chart.begin([0, TEST], [-1.2, 1.2]).axes({
    xTicks: [0, 800, 1600],
    yTicks: [-1, 0, 1],
    xLabel: "time in the test (ms)",
    title: "A test, with the weights frozen",
  });
  chart.line(
    rows.map(([, output], t) => [t, clamp(output, -1.2, 1.2)]),
    { color: COLOR.mechanism, width: 1 },
  );
  chart.line(
    rows.map(([target], t) => [t, target]),
    { width: 1.3 },
  );
}

function drawErrors(chart, errors) {
  const seconds = Math.max(LEAP, errors.length - 1);
  chart.begin([0, seconds], [0, 0.8]).axes({
    xTicks: [0, Math.round(seconds / 2), seconds],
    yTicks: [0, 0.4, 0.8],
    xLabel: "training (s)",
    title: "RMSE in each test",
  });
  chart.line(
    errors.map((error, t) => [t, Math.min(error, 0.8)]),
    { color: COLOR.mechanism },
  );
  chart.dot(errors.length - 1, Math.min(errors.at(-1), 0.8), 3, { color: COLOR.mechanism });
}

/** Each weight over its output neuron's gain, so that all the columns share one scale. */
function drawWeights(chart, weights, { rows, columns, gains }) {
  chart.begin([0, columns.length], [rows.length, 0]).axes({
    xLabel: "output neurons; a row for each input neuron",
    title: "Weights",
    grid: false,
  });
  const scaled = rows.flatMap((i) =>
    columns.map((j) => weights[i * columns.length + j] / gains[j]),
  );
  const scale = 2 * Math.sqrt(scaled.reduce((sum, x) => sum + x * x, 0) / scaled.length) || 1;
  const image = new ImageData(columns.length, rows.length);
  scaled.forEach((x, at) =>
    image.data.set(
      [...(x > 0 ? [179, 88, 6] : [128, 100, 190]), 255 * Math.min(Math.abs(x) / scale, 1)],
      4 * at,
    ),
  );
  const tile = Object.assign(html("canvas"), { width: image.width, height: image.height });
  tile.getContext("2d").putImageData(image, 0, 0);
  const [left, top] = [chart.x(0), chart.y(0)];
  Object.assign(chart.pen, { globalAlpha: 1, imageSmoothingEnabled: false });
  chart.pen.drawImage(tile, left, top, chart.x(columns.length) - left, chart.y(rows.length) - top);
  chart.box(0, 0, columns.length, rows.length, { hollow: true, alpha: 0.3, width: 1 });
}

function drawRates(chart, counts, { columns }) {
  chart.begin([0, columns.length], [-25, 500]).axes({
    yTicks: [0, 250, 500],
    xLabel: "output neurons",
    title: "Firing rates (Hz)",
  });
  columns.forEach((j, x) => {
    const silent = counts[j] === 0;
    chart.box(x, 0, x + 1, silent ? -25 : (1000 * counts[j]) / TEST, {
      color: silent ? COLOR.baseline : COLOR.control,
    });
  });
}

function render(view) {
  const { model, el } = view;
  const network = liveNetwork(view);
  let [chosen, world, test, errors, owed] = ["", null, null, [], 0];

  const examine = () =>
    network.request({ job: "examine", steps: TEST }, (reply) => {
      test = reply;
      errors.push(Math.sqrt(mean(reply.rows.map(([target, output]) => (target - output) ** 2))));
      redraw();
    });
  function train() {
    network.request({ job: "teach", steps: STRETCH, speed: model.get("speed") }, () => {});
    return examine();
  }

  async function leap() {
    const leaping = owed > 0;
    owed += LEAP;
    while (!leaping && owed > 0) {
      await train();
      owed = Math.max(owed - 1, 0);
    }
  }

  function reset() {
    const [task, neurons, rule] = ["task", "neurons", "rule"].map(model.get);
    world = model.get("worlds")[task][neurons];
    const plastic = [{ ...world.network.plastic[0], rule: world.rules[rule] }];
    network.restart({ ...world, network: { ...world.network, plastic } });
    [test, errors, owed] = [null, [], 0];
    examine();
  }

  let waited = 0;
  const { toggle, play } = player(view, (seconds) => {
    waited += seconds;
    if (waited < 0.2 || network.busy()) return;
    waited = 0;
    train();
  });
  const charts = [
    "The output beside its target",
    "The error over training",
    "The weights",
    "Each output neuron's rate",
  ].map((description) => new Chart(description, 180));
  const readout = html("p.readout.tall");
  const buttons = [
    toggle,
    button("Fast-forward", leap),
    button("Reset", () => (play(false), reset())),
  ];
  const legend = html(
    "span",
    key("target", "inherit"),
    key("output", COLOR.mechanism),
    key("silent", COLOR.baseline, "patch"),
  );
  el.append(
    html("div.bar.spread", html("div.bar", ...buttons), legend),
    readout,
    html("div.pair", ...charts.map((x) => x.canvas)),
  );

  const redraw = keepDrawn(view, () => {
    if (!test) return;
    drawOutput(charts[0], test.rows);
    drawErrors(charts[1], errors);
    drawWeights(charts[2], test.weights, world);
    drawRates(charts[3], test.counts, world);
    const silent = test.counts.filter((count) => count === 0).length;
    const cells = `${silent} of ${test.counts.length} output neurons are silent`;
    write(
      readout,
      `After ${errors.length - 1} s of training, the RMSE is ${fixed(errors.at(-1), 2)}, and ${cells}.`,
    );
  });
  const follow = () => {
    const now = `${["task", "neurons", "rule"].map(model.get)}`;
    if (now !== chosen) ((chosen = now), reset());
  };
  model.on("change", follow);
  follow();
}

export default { render };
