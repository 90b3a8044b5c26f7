// The pendulum lab's Web Worker. Each message names a job, and gets one reply.
import { Agent } from "./agent.js";
import { generator } from "./random.js";

const TRAIL = 40; // steps
let live = []; // the agents on show, each with its latest points on the phase plane

function advance({ agent, trail }) {
  if (agent.over && !agent.diverged) trail.length = 0;
  agent.step();
  trail.push([agent.theta, agent.omega]);
  if (trail.length > TRAIL) trail.shift();
}

function snapshot({ agent, trail }) {
  const { task, random, errors, fading, recovered, kept, regained, e, known, ...state } = agent;
  return { ...state, ...agent.tables(), trail };
}

const jobs = {
  /** Start afresh if `learners` are given. Then take some steps, or finish the trial `until`. */
  live({ task, learners, seed, steps = 0, until = 0 }) {
    if (learners) {
      live = learners.map((one) => ({
        agent: new Agent(task, one, generator(seed, 0)),
        trail: [],
      }));
    }
    for (const one of live) {
      for (let i = 0; i < steps && !one.agent.diverged; i++) advance(one);
      while (one.agent.standing.length < until && !one.agent.diverged) advance(one);
    }
    return live.map(snapshot);
  },

  /** One whole run. */
  run({ task, learner, seed, run, cap }) {
    return new Agent(task, learner, generator(seed, run)).untilSuccess(cap);
  },
};

onmessage = ({ data }) => postMessage(jobs[data.job](data));
