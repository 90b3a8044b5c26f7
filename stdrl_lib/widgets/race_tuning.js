// A small search for the reader's α, on other runs than those of the race.
import { mean, range } from "./draw.js";

const COARSE = range(9).map((k) => 0.0125 * 2 ** k);
const FINE = [1 / 2, Math.SQRT1_2, 1, Math.SQRT2, 2]; // times the best of those
const [COARSE_RUNS, FINE_RUNS, FIRST_RUN] = [3, 8, 1000];
export const TUNING_RUNS = COARSE.length * COARSE_RUNS + FINE.length * FINE_RUNS;

/**
 * `play(alpha, run)` resolves to a run. Returns the best α, and whether it is at an edge of the
 * last round. Where no α succeeds, the one that stands longest is the best.
 */
export async function tuneAlpha(play, { toSuccess }) {
  async function bestOf(alphas, runs) {
    const tried = [];
    for (const alpha of alphas) {
      const done = [];
      for (const run of runs) done.push(await play(alpha, run));
      const trials = toSuccess ? mean(done.map(({ score }) => score)) : 0;
      tried.push({ alpha, trials, stood: mean(done.map(({ stood }) => stood)) });
    }
    return tried.sort((a, b) => a.trials - b.trials || b.stood - a.stood)[0].alpha;
  }
  const runs = range(COARSE_RUNS + FINE_RUNS).map((i) => FIRST_RUN + i);
  const rough = await bestOf(COARSE, runs.slice(0, COARSE_RUNS));
  const near = FINE.map((factor) => +(rough * factor).toPrecision(2));
  const alpha = await bestOf(near, runs.slice(COARSE_RUNS));
  return { alpha, atEdge: alpha === near[0] || alpha === near.at(-1) };
}
