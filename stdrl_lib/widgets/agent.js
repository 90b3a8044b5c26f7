// Sarsa(λ) with depression on the pendulum: td/agent.py, under its default readings.
//
// Like td/_kernel/table.py, which derives the formula, it never sweeps the table. It keeps the trial's
// TD errors, and gives a state the updates that it has missed only when that state is needed.
import { powers, sine } from "./arithmetic.js";

export class Agent {
  /**
   * `task` holds the constants from pendulum.py, and `random` returns uniform draws. A `rule` takes
   * the place of Eq. 6 in the visited state: it gets d, and then the parts of Python's `Visit`.
   */
  constructor(task, { rho, alpha, mu, lam, epsilon, cells, traces }, random, rule = null) {
    Object.assign(this, { task, rho, alpha, mu, epsilon, cells, random, rule });
    this.replacing = traces === "replacing";
    const states = cells * cells;
    this.q = new Float64Array(2 * states); // Q(s, a) is at 2s + a
    this.e = new Float64Array(2 * states);
    this.d = new Float64Array(states).fill(1);
    this.known = new Int32Array(states); // how many of this trial's steps a state has taken in
    this.visits = new Int32Array(states);
    this.errors = new Float64Array(task.max_steps);

    // Over k steps away from a state, its traces fade by c^k, and its 1 − d by m^k.
    const c = (this.c = task.gamma * lam);
    this.fading = powers(c, task.max_steps);
    this.recovered = powers(1 - mu, task.max_steps).map((left) => 1 - left);
    this.kept = powers(c * (1 - mu), task.max_steps);
    this.regained = this.fading.map((faded, k) => faded * this.recovered[k]);

    this.standing = []; // T_stand of each finished trial
    this.successes = this.nSuccess = this.diverged = 0; // the last two are trials, or 0
    this.delta = this.gain = this.peakGain = 0; // the gain is α·d·e for the pair just taken
    this.largestReward = 1;
    this.startTrial();
  }

  startTrial() {
    this.theta = (2 * this.random() - 1) * Math.PI;
    this.omega = this.t = this.upright = 0;
    this.over = false;
    const changed = Math.floor(this.standing.length / this.task.period) % 2 === 1;
    this.goal = changed && this.task.goal_moves ? 2 * Math.PI : 0;
    this.known.fill(0);
    this.s = this.locate();
    this.a = this.choose(this.s);
  }

  /** The cell that holds the pendulum. Outside the grid, that is the edge cell. */
  locate() {
    const n = this.cells;
    const scale = n / (2 * this.task.limit);
    const row = Math.min(Math.max(this.theta * scale + n / 2, 0), n - 1) | 0;
    const column = Math.min(Math.max(this.omega * scale + n / 2, 0), n - 1) | 0;
    return row * n + column;
  }

  /** An ε-greedy action from one draw, with ties broken at random. */
  choose(s) {
    const { q, epsilon } = this;
    const draw = this.random();
    if (draw < epsilon) return draw / epsilon >= 0.5 ? 1 : 0;
    if (q[2 * s] === q[2 * s + 1]) return (draw - epsilon) / (1 - epsilon) >= 0.5 ? 1 : 0;
    return q[2 * s + 1] > q[2 * s] ? 1 : 0;
  }

  /** One Euler step of the pendulum. Returns the reward. */
  swing() {
    const { dt, weight, friction, torque, mobility, limit } = this.task;
    const force = weight * sine(this.theta) - friction * this.omega + (this.a ? torque : -torque);
    this.theta += dt * this.omega;
    this.omega += dt * mobility * force;
    if (Math.abs(this.theta) > limit) return -75 / dt;
    return Math.abs(this.theta - this.goal) < Math.PI / 4 ? 1 : 0;
  }

  /** The sum of d·δ·c^j over the steps that a state has missed. */
  missed(s) {
    const { errors, kept, regained } = this;
    const first = this.known[s];
    const count = this.t - first;
    if (first === 0) return 0; // it has no trace yet
    let one = 0;
    let two = 0;
    for (let j = 1; j <= count; j++) {
      const error = errors[first + j - 1];
      one += kept[j] * error;
      two += regained[j] * error;
    }
    return this.d[s] * one + two;
  }

  /** Eq. 7 for one state, where `error` is d·δ. */
  update(s, error) {
    this.q[2 * s] += this.e[2 * s] * (this.alpha * error);
    this.q[2 * s + 1] += this.e[2 * s + 1] * (this.alpha * error);
  }

  /** Bring a state up to the present step, given the sum that it has missed. */
  catchUp(s, missed) {
    const k = this.t - this.known[s];
    this.update(s, missed);
    this.e[2 * s] *= this.fading[k];
    this.e[2 * s + 1] *= this.fading[k];
    this.d[s] += (1 - this.d[s]) * this.recovered[k];
    this.known[s] = this.t;
  }

  /** Act once, and learn from it. A diverged agent does nothing. */
  step() {
    if (this.diverged) return;
    if (this.over) this.startTrial();
    const { q, e, d, s, a, task } = this;
    const reward = this.swing();
    const next = this.locate();
    if (this.known[s] < this.t) this.catchUp(s, this.missed(s));
    if (next !== s) this.catchUp(next, this.missed(next));
    const nextAction = this.choose(next);

    const discount = reward < 0 ? 0 : task.gamma; // only over-rotation is terminal
    this.delta = reward + discount * q[2 * next + nextAction] - q[2 * s + a]; // Eq. 2
    if (reward > 0) this.upright++;
    if (reward < 0) this.largestReward = -reward;
    if (!(Math.abs(this.delta) <= task.divergence * this.largestReward)) {
      this.diverged = this.standing.length + 1;
      return this.endTrial();
    }

    e[2 * s] *= this.c; // Eq. 3
    e[2 * s + 1] *= this.c;
    e[2 * s + a] = this.replacing ? 1 : e[2 * s + a] + 1;
    this.visits[s]++;
    if (this.rule) d[s] = this.rule(d[s], s, a, reward, next, this.visits[s], e[2 * s + a]);
    else d[s] = this.rho * d[s] + this.mu * (1 - d[s]); // Eq. 6
    this.update(s, d[s] * this.delta);
    this.errors[this.t] = this.delta;
    this.known[s] = ++this.t;

    this.gain = this.alpha * d[s] * e[2 * s + a];
    if (this.gain > this.peakGain) this.peakGain = this.gain;
    this.s = next;
    this.a = nextAction;
    if (reward < 0 || this.t === task.max_steps) this.endTrial();
  }

  /** Bring every state up to date, clear the traces, and score the trial. */
  endTrial() {
    const { c, mu, t, errors, known, task } = this;
    // One backward pass gives the two sums of `missed`, from every step to the last.
    const one = new Float64Array(t + 1);
    const two = new Float64Array(t + 1);
    for (let j = t - 1; j > 0; j--) {
      one[j] = c * (1 - mu) * (one[j + 1] + errors[j]);
      two[j] = c * (two[j + 1] + mu * (one[j + 1] + errors[j]));
    }
    for (let s = 0; s < known.length; s++)
      this.catchUp(s, this.d[s] * one[known[s]] + two[known[s]]);
    this.e.fill(0);
    known.fill(t);

    this.over = true;
    this.standing.push(this.upright * task.dt);
    const success = this.upright > task.success_steps && !this.diverged;
    if (success && ++this.successes === task.successes) this.nSuccess = this.standing.length;
  }

  /** Play to the end of a trial. */
  trial() {
    do this.step();
    while (!this.over);
  }

  /** Play until the tenth success. As in Python, a run with none is censored, and counts as the cap. */
  untilSuccess(cap) {
    while (!this.nSuccess && !this.diverged && this.standing.length < cap) this.trial();
    return { score: this.nSuccess || cap, censored: !this.nSuccess, diverged: this.diverged > 0 };
  }

  /** Up-to-date copies of Q and d. Looking changes nothing, not even the rounding. */
  tables() {
    const q = this.q.map((value, i) => value + this.e[i] * this.alpha * this.missed(i >> 1));
    const d = this.d.map(
      (value, s) => value + (1 - value) * this.recovered[this.t - this.known[s]],
    );
    return { q, d };
  }
}
