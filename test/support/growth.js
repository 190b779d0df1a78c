/** Processor time, which other work on the machine does not stretch. */
function millisecondsOf(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** How many times longer `work` takes on 16 times the size: about 16 when it is linear, and 256 when quadratic. */
export function growthOf(work, size) {
  const best = (each) => Math.min(...[1, 2, 3].map(() => millisecondsOf(() => work(each))));
  const NOISE_MS = 4;
  return best(size * 16) / Math.max(NOISE_MS, best(size));
}

export const LINEAR = 64;
