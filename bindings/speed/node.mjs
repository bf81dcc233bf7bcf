// The JavaScript part of `run`.

import { readFileSync } from "node:fs";

import { Pack } from "../js/dist/index.js";

function time(inputs, work) {
  let sum;
  const times = Array.from({ length: 101 }, () => {
    const start = performance.now();
    sum = inputs.reduce((sum, input) => sum + work(input), 0);
    return ((performance.now() - start) * 1e6) / inputs.length;
  });
  process.stdout.write(`${times.sort((a, b) => a - b)[50].toFixed(1)} ${sum} `);
}

const lines = (file) => readFileSync(file, "utf8").split("\n").slice(0, -1);
const items = (await Pack.load("large")).table("item");
time(lines("keys.txt").map(Number), (key) => items.get(key).level);
time(lines("typed.txt"), (typed) =>
  items
    .search(typed)
    .limit(20)
    .hits()
    .reduce((sum, hit) => sum + hit.ranges.length, 0),
);
