// The explorer. The traits `rho` and `alpha` are a row and a column of `points`.
import { followAddress } from "./address.js";
import { Chart, assign, clamp, html, keepDrawn, key, status } from "./draw.js";

function drawMap(chart, { points, rhos, alphas, shades }, row, column) {
  const means = points.flat().map((point) => point.mean);
  const [least, most] = [Math.min(...means), Math.max(...means)];
  const level = (mean) => Math.log(mean / least) / Math.log(most / least) || 0;
  const ticks = (values, every) =>
    values.map((x, i) => [i + 0.5, x]).filter((_, i) => i % every === 0);
  const [wide, tall] = [alphas.length, rhos.length];

  // The colour bar, above the map.
  chart.begin([0, 1], [0, 1]).limits([-shades.length, shades.length], [0, 1], [6, 14]);
  shades.forEach((color, i) => chart.box(i, 0, i + 1, 1, { color }));
  chart.text(Math.round(least), 0, 0, { align: "left", dy: 9, size: 11, alpha: 0.75 });
  chart.text(Math.round(most), shades.length, 0, { align: "right", dy: 9, size: 11, alpha: 0.75 });
  chart.text("Mean N_success", -shades.length, 0, { align: "left", dy: 6, weight: 600 });

  chart.limits([0, wide], [0, tall]).axes({
    xTicks: ticks(alphas, Math.ceil(wide / 8)),
    yTicks: ticks(rhos, 1),
    xLabel: "α",
    grid: false,
  });
  chart.text("ρ", 0, tall / 2, { dx: -31, alpha: 0.75 });
  points.forEach((line, y) =>
    line.forEach(({ mean, censored, diverged }, x) => {
      chart.box(x, y, x + 1, y + 1, {
        color: shades[Math.round(level(mean) * (shades.length - 1))],
      });
      const color = level(mean) > 0.5 ? "white" : "black";
      if (censored || diverged)
        chart.text(diverged ? "×" : "•", x + 0.5, y + 0.5, { color, alpha: 0.8 });
    }),
  );
  for (const [color, width] of [
    ["black", 5],
    ["white", 2.5],
  ]) {
    chart.box(column, row, column + 1, row + 1, { hollow: true, color, width });
  }
}

function drawCurves(chart, series, block, top) {
  const trials = block * series[0].point.curve.length;
  chart.begin([0, trials], [0, top]).axes({
    xTicks: [0, 1, 2, 3].map((i) => Math.round((i * trials) / 3)),
    yTicks: [0, top / 2, top],
    xLabel: "trial",
    title: "Seconds upright, T_stand",
  });
  for (const { point, color, dash } of series.toReversed()) {
    const edge = (side) =>
      point.curve.map(([mean, half], i) => [(i + 0.5) * block, clamp(mean + side * half, 0, top)]);
    chart.line([...edge(1), ...edge(-1).reverse()], { color, fill: true, alpha: 0.18 });
    chart.line(edge(0), { color, dash, width: 2 });
  }
}

function describe({ point: { estimate, runs, censored, diverged }, name, color, dash }) {
  const lost = `${censored} of ${runs} runs censored, ${diverged} diverged`;
  let result = `N_success = ${estimate}`;
  if (censored) result = censored < runs ? `N_success ≥ ${estimate}; ${lost}` : lost;
  else if (diverged) result += `; ${diverged} of ${runs} runs diverged later`;
  return html("p", key(`${name}:`, color, dash ? "dashed" : "line"), result);
}

/** Keep ρ and α in the address, as `map_rho` and `map_alpha`. Returns the element for notices. */
function shareSetting(view, rhos, alphas) {
  const { model } = view;
  const axes = Object.entries({ rho: rhos, alpha: alphas });
  const first = { rho: model.get("rho"), alpha: model.get("alpha") };
  const limits = Object.fromEntries(axes.map(([name, x]) => [`map_${name}`, [x[0], x.at(-1)]]));
  function apply(given) {
    const places = axes.map(([name, x]) => [
      name,
      x.indexOf(given[`map_${name}`] ?? x[first[name]]),
    ]);
    const onTheMap = places.every(([, place]) => place >= 0);
    assign(model, onTheMap ? Object.fromEntries(places) : first);
    if (!onTheMap) return "This link's ρ and α are not on the map. Showing the defaults.";
  }
  const { notice, save } = followAddress(view, limits, apply, "seed");
  model.on("change", () =>
    save(Object.fromEntries(axes.map(([name, x]) => [`map_${name}`, x[model.get(name)]]))),
  );
  return notice;
}

function render(view) {
  const { model, el } = view;
  const [points, rhos, alphas, shades] = ["points", "rhos", "alphas", "shades"].map(model.get);
  const height = (width) => (el.clientWidth > 540 ? Math.min(0.8 * width, 290) + 10 : 200);
  const map = new Chart("The map of N_success over ρ and α", height, { top: 32, right: 4 });
  const curves = new Chart("Learning curves of this setting and the baselines", height, {
    top: 32,
  });
  const readout = status("div.results");
  const note =
    "• Some runs are censored: with no tenth success, they count as the cap. × Some diverged. " +
    "Bands and brackets are 95% intervals.";
  el.append(shareSetting(view, rhos, alphas));
  el.append(html("div.pair", map.canvas, curves.canvas), readout, html("p.note", note));

  const plain = points.at(-1);
  const tuned = plain.reduce((best, point, i) => (point.mean < plain[best].mean ? i : best), 0);
  const top = 4 * Math.ceil(Math.max(...points.flat().flatMap((p) => p.curve.map(([y]) => y))) / 4);
  const cell = (x, values) => clamp(Math.floor(x), 0, values.length - 1);
  map.onDrag((x, y) => assign(model, { alpha: cell(x, alphas), rho: cell(y, rhos) }));

  keepDrawn(view, () => {
    const [row, column] = ["rho", "alpha"].map(model.get);
    const series = [
      {
        name: `ρ = ${rhos[row]}, α = ${alphas[column]}`,
        point: points[row][column],
        color: COLOR.mechanism,
      },
      { name: `ρ = 1, best α = ${alphas[tuned]}`, point: plain[tuned], color: COLOR.baseline },
      { name: "ρ = 1, the same α", point: plain[column], color: COLOR.baseline, dash: [4, 3] },
    ];
    drawMap(map, { points, rhos, alphas, shades }, row, column);
    drawCurves(curves, series, model.get("block"), top);
    readout.replaceChildren(...series.map(describe));
  });
}

export default { render };
