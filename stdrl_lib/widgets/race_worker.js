// One run of the race. It is played in Python's worker, so that the agent can call the reader's rule.
import { Agent } from "./agent.js";
import { generator } from "./random.js";

const FAILED = Symbol();

function played({ task, trials, toSuccess }, learner, run, rule) {
  const agent = new Agent(task, learner, generator(0, run), rule);
  const result = toSuccess ? agent.untilSuccess(trials) : null;
  while (!result && !agent.diverged && agent.standing.length < trials) agent.trial();
  const stood = agent.standing.reduce((sum, seconds) => sum + seconds, 0) / trials;
  const diverged = agent.diverged > 0; // such a run stands for 0 s from then on
  return { stood, ...(result ?? { score: stood, censored: diverged, diverged }) };
}

/** A count never recovers, and sets d as td/counting.py does. */
function ofRival(track, learner, run) {
  if (learner.rule !== "count") return played(track, learner, run, null);
  const counted = (d, s, a, reward, next, n) => (1 + (n - 1) / learner.n0) ** -learner.power;
  return played(track, { ...learner, mu: 0 }, run, counted);
}

/** A rival's run, or with `code` the reader's. If that goes wrong, the result is its `problem`. */
function work({ track, learner, run, code }, inPage) {
  if (code === null) return ofRival(track, learner, run);
  const own = inPage.ReadersRule(code, learner.rho, learner.mu, run);
  const newD = own.new_d.copy();
  function rule(d, s, a, reward, next, visits, trace) {
    const found = newD(d, s, a, reward, next, visits, trace);
    if (Number.isNaN(found)) throw FAILED;
    return found;
  }
  try {
    return own.problem ? { problem: own.problem } : played(track, learner, run, rule);
  } catch (error) {
    if (error !== FAILED) throw error;
    return { problem: own.problem };
  } finally {
    newD.destroy();
    own.destroy();
  }
}
