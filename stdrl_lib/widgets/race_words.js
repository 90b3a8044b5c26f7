// What the race says: each learner's result, and the call that repeats it in Python.
import { fixed } from "./draw.js";
import { TUNING_RUNS } from "./race_tuning.js";
import { estimate, ratio } from "./seeds.js";

const withEnds = ([centre, low, high], digits) =>
  `${fixed(centre, digits)} [${fixed(low, digits)}, ${fixed(high, digits)}]`;

/** The mean of a learner's runs so far, and those of them that went wrong. */
export function resultOf(runs, { toSuccess, trials }, student) {
  if (runs.length < 2) return "…";
  const [censored, diverged] = ["censored", "diverged"].map((x) => runs.filter((r) => r[x]).length);
  const found = withEnds(estimate(runs, student), toSuccess ? 0 : 1);
  const blownUp = diverged ? `; ${diverged} diverged` : "";
  if (!toSuccess) return `${found} s upright${blownUp}.`;
  if (!censored) return `${found} trials.`;
  const lost = `no tenth success in ${censored} of ${runs.length} runs${blownUp}`;
  return censored < runs.length
    ? `at least ${found} trials; ${lost} (hollow, counted as ${trials}).`
    : `${lost}.`;
}

/** How the reader's rule did against a rival, once all the runs are in. */
export function verdictOn(own, rival, { toSuccess }, student) {
  if (own.every(({ score }, i) => score === rival[i].score)) return "Yours ties on every seed.";
  const times = ratio(own, rival, student);
  if (!times.every(Number.isFinite)) return "Yours is behind: it never stood.";
  const [above, below] = [times[1] > 1, times[2] < 1];
  const [ahead, behind] = toSuccess ? [below, above] : [above, below];
  const call = ahead ? "Yours is ahead" : behind ? "Yours is behind" : "Too close to call";
  return `${call}: ${withEnds(times, 2)} times as ${toSuccess ? "many" : "long"}.`;
}

/** How fair the race is to the reader's rule, given the search for its α if there was one. */
export function adviceOn(tuning) {
  if (!tuning)
    return "You have not tuned α for this rule and setting. The rivals are tuned, and one setting is not a comparison.";
  const edge = tuning.atEdge
    ? " It is at an edge of the search, so a better one may lie beyond."
    : "";
  return (
    `Your α is tuned, on ${TUNING_RUNS} other runs.${edge} The rivals’ searches were far larger, ` +
    "and also tuned λ and their own parameters."
  );
}

/** `learners` holds the keywords of each learner, the reader's first. */
export function raceInPython({ code, learners, track: { toSuccess, trials } }, names, runs) {
  const keywords = (learner) =>
    Object.entries(learner).map(([k, x]) => `${k}=${JSON.stringify(x)}`);
  const lines = learners.map((learner, i) => {
    const all = [...(i ? [] : ["rule=FastRule(rule)"]), ...keywords(learner)];
    return `    "${names[i]}": dict(${all.join(", ")}),`;
  });
  return `import math
import numpy as np
from stdrl_lib import FastRule, pendulum

${code.trimEnd()}

learners = {
${lines.join("\n")}
}
for name, learner in learners.items():
    found = pendulum(**learner, runs=${runs}, ${toSuccess ? "trials=0, cap" : "trials"}=${trials})
    print(name, found.${toSuccess ? "n_success" : "t_stand"}.mean())`;
}
