// What many runs of a learner add up to. A run is { score, censored, diverged }, and `student` holds
// the 97.5% quantile of Student's t for each number of runs.
import { mean, range } from "./draw.js";

/** The mean score, and its standard error. */
function centreAndError(runs) {
  const centre = mean(runs.map(({ score }) => score));
  const spread = mean(runs.map(({ score }) => (score - centre) ** 2));
  return [centre, Math.sqrt(spread / (runs.length - 1))];
}

/** The mean score of two or more runs, and the ends of its 95% interval. */
export function estimate(runs, student) {
  const [centre, error] = centreAndError(runs);
  const half = student[runs.length] * error;
  return [centre, Math.max(centre - half, 0), centre + half];
}

/** One mean score over another of as many runs, with a 95% interval from its logarithm. */
export function ratio(top, bottom, student) {
  const [[a, errorA], [b, errorB]] = [top, bottom].map(centreAndError);
  const factor = Math.exp(student[top.length] * Math.hypot(errorA / a, errorB / b));
  return [a / b, a / b / factor, (a / b) * factor];
}

/** A lane for each learner: a dot for each run, hollow if it is censored, and the mean of `least` or more. */
export function drawSeeds(chart, sides, results, { runs, student, least = runs, top, xLabel }) {
  const xTicks = range(6).map((i) => (i * top) / 5);
  chart.begin([0, top], [sides.length - 0.4, -0.6]).axes({ xTicks, xLabel });
  results.forEach((done, i) => {
    const { color } = sides[i];
    chart.segment([0, i], [top, i], { alpha: 0.12, width: 1 });
    done.forEach(({ score, censored }, run) => {
      const lane = i + 0.7 * (run / (runs - 1) - 0.5);
      chart.dot(score, lane, 3, { color, alpha: 0.75, hollow: censored, width: 1 });
    });
    if (done.filter(Boolean).length < least) return;
    const [centre, low, high] = estimate(done, student);
    chart.segment([low, i], [Math.min(high, top), i], { width: 2.5 });
    chart.segment([centre, i - 0.22], [centre, i + 0.22], { width: 2.5 });
  });
}
