// The JavaScript part of `run`.

import { readFileSync } from "node:fs";

import { Pack } from "../js/dist/index.js";

const PASSES = 101;

/** Prints the median time of `work` for one input in ns, and the sum of its results. */
function measure(inputs, work) {
  const times = [];
  let sum;
  for (let pass = 0; pass < PASSES; pass++) {
    const start = performance.now();
    sum = inputs.reduce((total, input) => total + work(input), 0);
    const milliseconds = performance.now() - start;
    times.push((milliseconds * 1e6) / inputs.length);
  }
  times.sort((a, b) => a - b);
  const median = times[Math.floor(PASSES / 2)];
  process.stdout.write(`${median.toFixed(1)} ${sum} `);
}

function readLines(file) {
  const lines = readFileSync(file, "utf8").split("\n");
  // The last newline leaves an empty string.
  return lines.slice(0, -1);
}

const pack = await Pack.load("large");
const items = pack.table("item");

const keys = readLines("keys.txt").map(Number);
measure(keys, (key) => items.get(key).level);

measure(readLines("typed.txt"), (typed) => {
  const hits = items.search(typed).limit(20).hits();
  return hits.reduce((total, hit) => total + hit.ranges.length, 0);
});
