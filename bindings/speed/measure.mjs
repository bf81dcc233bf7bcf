// What the JavaScript parts of `run` share.

import { readFileSync } from "node:fs";

/** Twice that of the compiled languages, since the first passes run before the code is optimized. */
const DURATION_MS = 800;

/** Prints the median time of `work` for one input in ns, and the sum of its results. */
export function measure(workload, inputs, work) {
  const times = [];
  let sum;
  const end = performance.now() + DURATION_MS;
  while (performance.now() < end) {
    const start = performance.now();
    sum = inputs.reduce((total, input) => total + work(input), 0);
    const milliseconds = performance.now() - start;
    times.push((milliseconds * 1e6) / inputs.length);
  }
  times.sort((a, b) => a - b);
  console.log(`${workload},${times[Math.floor(times.length / 2)]},${sum}`);
}

/** Prints the time in ns that `startUp` takes, and returns its result. */
export async function measureStartUp(startUp) {
  const start = performance.now();
  const result = await startUp();
  const milliseconds = performance.now() - start;
  console.log(`start-up,${milliseconds * 1e6}`);
  return result;
}

/** The bytes that are in use after a collection: JavaScript's heap, and all of WebAssembly's memory. */
export function memoryInUse() {
  // The second collection frees the buffers whose owners the first one found dead.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

export function readLines(file) {
  const lines = readFileSync(file, "utf8").split("\n");
  // The last newline leaves an empty string.
  return lines.slice(0, -1);
}
