// The Web Worker of the three spiking labs. It stands in for the world outside each network.
import { generator, normal } from "./random.js";
import { Simulator } from "./spikes.js";

let simulator, world, random;

/** Set some inputs, from pairs of a part's number and its values. */
function show(pairs) {
  for (const [part, values] of pairs) simulator.values[part].set(values);
}

/** Add a step's spikes to a count for each neuron of one ensemble. */
function tally(counts, ensemble) {
  const { fired, count } = simulator.ensembles[ensemble];
  for (let k = 0; k < count; k++) counts[fired[k]]++;
}

const newCounts = (ensemble) => new Float32Array(simulator.ensembles[ensemble].n);

/** One step with the present input. Returns the target and the output. */
function present(learning) {
  const { values } = simulator;
  const { input, target, output, linear, quadratic, smoothing } = world;
  const x = values[input];
  let wanted = 0;
  for (let i = 0; i < x.length; i++) {
    wanted += linear[i] * x[i];
    for (let j = 0; j < x.length; j++) wanted += quadratic[i][j] * x[i] * x[j];
  }
  simulator.step(learning);
  // The output has crossed two synapses, so the target is compared after two as well.
  world.delayed ??= 0;
  world.delayed += (1 - smoothing) * (values[target][0] - world.delayed);
  values[target][0] += (1 - smoothing) * (wanted - values[target][0]);
  return [world.delayed, values[output][0]];
}

/** Teach the function, on a random walk. */
function teach({ steps, speed }) {
  const [x, [synapses]] = [simulator.values[world.input], simulator.plastic];
  synapses.kappa = speed * synapses.rule.kappa;
  for (let step = 0; step < steps; step++) {
    for (let i = 0; i < x.length; i++) {
      const moved = x[i] + world.walk * normal(random);
      x[i] = Math.abs(moved) > 1 ? 2 * Math.sign(moved) - moved : moved;
    }
    present(true);
  }
}

const SWEEPS = [[2], [5, 6]]; // how often each input runs from 0 to 1, to −1 and back in a test
const SETTLE = 100; // steps before a test is scored

/** Test the frozen weights. The input is the same each time, and covers its whole range evenly. */
function examine({ steps }) {
  const x = simulator.values[world.input];
  const [walked, counts, rows] = [x.slice(), newCounts(world.post), []];
  for (let step = -SETTLE; step < steps; step++) {
    const turns = SWEEPS[x.length - 1].map((sweeps) => (sweeps * Math.max(step, 0)) / steps);
    x.set(turns.map((turn) => Math.abs(4 * ((turn + 0.75) % 1) - 2) - 1));
    const row = present(false);
    if (step < 0) continue;
    rows.push(row);
    tally(counts, world.post);
  }
  x.set(walked);
  for (let step = 0; step < SETTLE; step++) present(false); // so that it does not learn from the jump
  return { rows, counts, weights: Float32Array.from(simulator.plastic[0].weights) };
}

/** Hold some saliences. Returns each channel's mean output, and its first neurons' spike counts. */
function select({ steps, salience, shown }) {
  show([...world.held, [world.cortex, salience]]);
  const channels = world.nuclei.map(({ ensembles, probes }) =>
    ensembles.map((ensemble, i) => ({
      ensemble,
      probe: probes[i],
      counts: newCounts(ensemble),
      output: 0,
    })),
  );
  const all = channels.flat();
  for (let step = 0; step < steps; step++) {
    simulator.step();
    for (const channel of all) {
      tally(channel.counts, channel.ensemble);
      channel.output += simulator.values[channel.probe][0] / steps;
    }
  }
  for (const channel of all) channel.counts = channel.counts.slice(0, shown);
  return channels;
}

/** One phase of the rat's trial, added to `tape`. Returns the arm that its readout favours. */
function runPhase(tape, phase, reward) {
  const { phases, bin, cells, readout, sign, tie } = world;
  const means = [0, 0];
  show(phases[phase].inputs[world.arm][reward]);
  for (let step = 0; step < phases[phase].steps; step++, tape.steps++) {
    simulator.step();
    const at = Math.floor(tape.steps / bin);
    for (let arm = 0; arm < 2; arm++) {
      const value = simulator.values[readout[arm]][0];
      means[arm] += value / phases[phase].steps;
      tape.output[2 * at + arm] += value / bin;
      if (phases[phase].name === "approach")
        tape.values[arm] += simulator.values[world.critic[arm]][0] / phases[phase].steps;
    }
    for (let row = 0; row < cells.length; row++) {
      const [ensemble, neuron] = cells[row];
      const { asleep } = simulator.ensembles[ensemble];
      const justFired = asleep[neuron] > simulator.constants.tauRef - simulator.constants.dt;
      if (justFired) tape.spikes[row * tape.bins + at] = 1;
    }
  }
  const lead = sign * (means[1] - means[0]);
  return Math.abs(lead) < tie ? +(random() < 0.5) : +(lead > 0);
}

/** One whole trial, as `Brain` and `play` run it in Python. */
function trial({ chances, lesioned, gains }) {
  const bins = world.phases.reduce((sum, { steps }) => sum + steps, 0) / world.bin;
  const spikes = new Uint8Array(world.cells.length * bins);
  const tape = { steps: 0, bins, spikes, output: new Float32Array(2 * bins), values: [0, 0] };
  show(Object.entries(world.lesions).map(([name, part]) => [part, [+lesioned.includes(name)]]));
  world.dopamine.forEach((wires, i) =>
    wires.forEach((k) => (simulator.connections[k].scale = gains[i])),
  );
  world.arm ??= 0;
  runPhase(tape, 0, 0);
  world.arm = runPhase(tape, 1, 0);
  show([[world.jitter, [0, 1].map(() => world.noise * normal(random))]]);
  world.arm = runPhase(tape, 2, 0);
  show([[world.jitter, [0, 0]]]);
  const reward = +(random() < chances[world.arm]);
  runPhase(tape, 3, reward);
  runPhase(tape, 4, reward);
  return { ...tape, chances, arm: world.arm, reward };
}

const jobs = {
  start({ network, seed = 0, ...rest }) {
    [simulator, world, random] = [new Simulator(network), rest, generator(seed, 0)];
  },
  teach,
  examine,
  select,
  trials: ({ count, ...settings }) => Array.from({ length: count }, () => trial(settings)),
};

onmessage = ({ data: { job, ...data } }) => postMessage(jobs[job](data));
