// The spiking simulator: spiking/plain.py, for a network that book/export.py has packed.
// It visits only the neurons that fire, and is otherwise the same, step for step.
import { unpack } from "./packed.js";

class Neurons {
  constructor({ encoders, gain, bias, voltage, gate }) {
    [this.encoders, this.gain] = [unpack(encoders), unpack(gain)];
    [this.bias, this.voltage] = [unpack(bias), unpack(voltage)];
    this.gate = gate;
    this.n = this.bias.length;
    this.asleep = new Float64Array(this.n); // the refractory time left
    this.current = new Float64Array(this.n);
    this.fired = new Int32Array(this.n); // the first `count` of these have just fired
    this.count = 0;
  }

  encode(x, injected) {
    const { current, encoders, bias, n } = this;
    for (let j = 0; j < n; j++) {
      let sum = bias[j] + injected;
      for (let k = 0; k < x.length; k++) sum += encoders[j * x.length + k] * x[k];
      current[j] = sum;
    }
  }

  fire({ dt, tauRc, tauRef }) {
    const { voltage, asleep, current, n } = this;
    const wholeStep = Math.exp(-dt / tauRc);
    this.count = 0;
    for (let j = 0; j < n; j++) {
      const rest = asleep[j];
      const kept = rest === 0 ? wholeStep : rest >= dt ? 1 : Math.exp((rest - dt) / tauRc);
      const v = Math.max(current[j] + (voltage[j] - current[j]) * kept, 0);
      if (v > 1) {
        voltage[j] = 0;
        asleep[j] = tauRef + tauRc * Math.log((current[j] - v) / (current[j] - 1));
        this.fired[this.count++] = j;
      } else {
        voltage[j] = v;
        asleep[j] = Math.max(rest - dt, 0);
      }
    }
  }
}

function fade(trace, share, cutoff) {
  for (let i = 0; i < trace.length; i++) {
    const left = trace[i] * share;
    trace[i] = left > cutoff + 1e-30 ? left : 0;
  }
}

function jump(trace, { fired, count }, keep) {
  for (let k = 0; k < count; k++) trace[fired[k]] = keep * trace[fired[k]] + 1;
}

class Synapses {
  constructor({ weights, feedback, kept, rule }, pre, post, delta) {
    Object.assign(this, { kept, rule, pre, post, delta, kappa: rule.kappa });
    [this.weights, this.first, this.feedback] = [weights, weights, feedback].map(unpack);
    [this.rise, this.drop] = [rule.rise, rule.drop].map(unpack);
    for (const name of ["r1", "r2", "d", "found"]) this[name] = new Float64Array(pre.n);
    for (const name of ["o1", "o2", "error", "filtered", "bias"])
      this[name] = new Float64Array(post.n);
    this.d.fill(1);
    this.found.fill(1); // the d that each neuron's latest spike found
  }

  deliver() {
    const { filtered, bias, post } = this;
    let shared = 0;
    if (this.rule.inhibition)
      for (let j = 0; j < post.n; j++) shared += filtered[j] / post.gain[j] / post.n;
    for (let j = 0; j < post.n; j++)
      post.current[j] += filtered[j] + bias[j] - shared * post.gain[j];
  }

  /** The formula of `Terms` in plasticity.py, and then homeostasis. */
  learn() {
    const { rule, pre, post, delta, feedback, error, weights, r1, r2, o1, o2, found } = this;
    const n = post.n;
    for (let j = 0; j < n; j++) {
      let sum = 0;
      for (let k = 0; k < delta.length; k++) sum += feedback[j * delta.length + k] * delta[k];
      error[j] = this.kappa * sum;
      this.bias[j] += this.rise[j];
    }
    for (let i = 0; rule.steady && i < pre.n; i++) {
      const size = rule.steady * found[i] * r1[i];
      for (let j = 0; size && j < n; j++) weights[i * n + j] += size * error[j];
    }
    for (let k = 0; k < post.count; k++) {
      const j = post.fired[k];
      const size = error[j] * (rule.a2_post + rule.a3_post * o2[j]);
      for (let i = 0; size && i < pre.n; i++) weights[i * n + j] += size * found[i] * r1[i];
      this.bias[j] -= this.drop[j];
    }
    for (let k = 0; k < pre.count; k++) {
      const i = pre.fired[k];
      const size = found[i] * (rule.a2_pre + rule.a3_pre * r2[i]);
      for (let j = 0; size && j < n; j++) weights[i * n + j] += size * o1[j] * error[j];
    }
  }

  step({ dt, relaxEvery }, steps, learning) {
    const { rule, pre, post, weights, filtered, kept, d } = this;
    fade(this.r1, rule.r1_decay, rule.cutoff);
    fade(this.r2, rule.r2_decay, rule.cutoff);
    fade(this.o1, rule.o1_decay, rule.cutoff);
    fade(this.o2, rule.o2_decay, rule.cutoff);
    if (learning) this.learn();
    jump(this.r1, pre, rule.keep);
    jump(this.r2, pre, rule.keep);
    jump(this.o1, post, rule.keep);
    jump(this.o2, post, rule.keep);
    for (let i = 0; rule.rho < 1 && i < pre.n; i++) d[i] = 1 - (1 - d[i]) * rule.d_decay;
    for (let j = 0; j < post.n; j++) filtered[j] = filtered[j] * kept + 1e-30;
    const size = (1 - kept) / dt;
    for (let k = 0; k < pre.count; k++) {
      const i = pre.fired[k];
      this.found[i] = d[i];
      d[i] *= rule.rho;
      for (let j = 0; j < post.n; j++) filtered[j] += size * weights[i * post.n + j];
    }
    if (learning && rule.relaxing && steps % relaxEvery === 0)
      for (let k = 0; k < weights.length; k++)
        weights[k] += rule.relaxing * (this.first[k] - weights[k]);
  }
}

export class Simulator {
  /** `values` holds, by each part's number, what an input is set to or what was summed into it. */
  constructor({ constants, dims, ensembles, connections, plastic }) {
    this.constants = constants;
    this.steps = 0;
    this.values = dims.map((size) => new Float64Array(size));
    this.ensembles = ensembles.map((cells) => new Neurons(cells));
    this.connections = connections.map(({ pre, post, matrix, kept }) => ({
      neurons: this.ensembles[pre] ?? null, // or else it comes from an input
      input: this.values[pre],
      target: this.values[post],
      matrix: unpack(matrix),
      kept,
      scale: 1,
      filtered: new Float64Array(dims[post]),
    }));
    this.targets = [...new Set(this.connections.map((one) => one.target))];
    this.plastic = plastic.map(
      (p) => new Synapses(p, this.ensembles[p.pre], this.ensembles[p.post], this.values[p.error]),
    );
  }

  step(learning = true) {
    const { values, ensembles, constants } = this;
    for (const target of this.targets) for (let k = 0; k < target.length; k++) target[k] = 0;
    for (const { neurons, input, target, matrix, kept, scale, filtered } of this.connections) {
      const size = target.length;
      for (let k = 0; k < size; k++) {
        let sum = 1e-30; // keeps a fading value out of the slow, denormal range
        if (neurons)
          for (let i = 0; i < neurons.count; i++) sum += matrix[neurons.fired[i] * size + k];
        else for (let i = 0; i < input.length; i++) sum += input[i] * matrix[i * size + k];
        filtered[k] = kept * filtered[k] + (1 - kept) * sum;
        target[k] += scale * filtered[k];
      }
    }
    for (let i = 0; i < ensembles.length; i++) {
      const { gate } = ensembles[i];
      ensembles[i].encode(values[i], gate === null ? 0 : values[gate][0]);
    }
    for (const synapses of this.plastic) synapses.deliver();
    for (const cells of ensembles) cells.fire(constants);
    this.steps++;
    for (const synapses of this.plastic) synapses.step(constants, this.steps, learning);
  }
}
