// Random draws that a seed decides.

/** Uniform numbers that depend on the seed and the run alone: the small fast counting generator. */
export function generator(seed, run) {
  const state = Int32Array.of(seed, run, 0x9e3779b9, 1);
  const draw = () => {
    const a = state[0];
    const b = state[1];
    const c = state[2];
    const sum = (a + b + state[3]++) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + sum;
    return (sum >>> 0) / 2 ** 32;
  };
  for (let i = 0; i < 20; i++) draw(); // lets similar seeds part ways
  return draw;
}

/** A draw from the standard normal distribution, by Box and Muller's method. */
export const normal = (random) =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
