// Browsers round `Math.sin` and `**` each in its own way, and a pendulum near the top soon turns the
// last bit into another run. These use only +, −, × and ÷, which every browser rounds alike.

const PI_HEAD = 3.140625; // few enough bits that its small multiples are exact
const PI_TAIL = 9.676535897932385e-4;

// 1, −1/3!, 1/5! and so on, as far as they matter within a quarter turn of zero.
const SERIES = [1];
for (let n = 2; n <= 20; n += 2) SERIES.push(-SERIES.at(-1) / (n * (n + 1)));

export function sine(angle) {
  const halfTurns = Math.round(angle / Math.PI);
  const x = angle - halfTurns * PI_HEAD - halfTurns * PI_TAIL;
  let sum = 0;
  for (let i = SERIES.length - 1; i >= 0; i--) sum = sum * (x * x) + SERIES[i];
  return halfTurns & 1 ? -x * sum : x * sum;
}

/** 1, base, base², and so on up to the power `last`. */
export function powers(base, last) {
  const table = new Float64Array(last + 1).fill(1);
  for (let k = 1; k <= last; k++) table[k] = table[k - 1] * base;
  return table;
}
