// Reads the measurements of `run` from standard input, and prints them as tables.

import { readFileSync } from "node:fs";

const BINDINGS = ["Rust", "C", ".NET", "Mono", "Node", "Godot"];
const WORKLOADS = ["lookup", "text", "list", "page", "keystroke"];
/** Each binding, and what its programmers would otherwise use. */
const PEERS = [
  [".NET", "Dictionary"],
  ["Node", "MiniSearch"],
];
/** What is compared with a peer: its name, its unit, and how many of the measured units make one. */
const COMPARED = [
  ["start-up", "ms", 1e6],
  ["memory", "MB", 1e6],
  ["lookup", "ns", 1],
  ["keystroke", "µs", 1e3],
];

const measurements = [];
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const [game, program, workload, figure, sum] = line.split(",");
  measurements.push({ game, program, workload, figure: Number(figure), sum });
}

function roundsOf(game, program, workload) {
  const rounds = measurements.filter((each) => {
    return each.game === game && each.program === program && each.workload === workload;
  });
  if (rounds.length === 0) throw new Error(`${program} did not measure ${workload}`);
  return rounds;
}

function median(game, program, workload) {
  const figures = roundsOf(game, program, workload).map((round) => round.figure);
  figures.sort((a, b) => a - b);
  return figures[Math.floor(figures.length / 2)];
}

function checkSum(game, program, workload) {
  const expected = roundsOf(game, "Rust", workload)[0].sum;
  if (roundsOf(game, program, workload).some((round) => round.sum !== expected)) {
    throw new Error(`${program} has other results than Rust for ${workload}`);
  }
}

function shown(figure) {
  return figure.toLocaleString("en", { maximumSignificantDigits: 3 });
}

function printRow(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

function printBindings(game) {
  printRow([`${game} items`, ...WORKLOADS.map((workload) => `${workload}, ns`)]);
  for (const binding of BINDINGS) {
    const cells = [binding];
    for (const workload of WORKLOADS) {
      checkSum(game, binding, workload);
      const time = median(game, binding, workload);
      const ratio = time / median(game, "Rust", workload);
      cells.push(`${shown(time)} (${ratio.toFixed(1)}×)`);
    }
    printRow(cells);
  }
}

function printPeers(game) {
  printRow([`${game} items`, ...COMPARED.map(([workload, unit]) => `${workload}, ${unit}`)]);
  for (const [binding, peer] of PEERS) {
    // A peer's search matches and ranks in its own way, so only its lookups must agree.
    checkSum(game, peer, "lookup");
    for (const program of [binding, peer]) {
      const cells = COMPARED.map(([workload, , scale]) => shown(median(game, program, workload) / scale));
      printRow([program, ...cells]);
    }
  }
}

for (const game of new Set(measurements.map((each) => each.game))) {
  printBindings(game);
  console.log();
  printPeers(game);
  console.log();
}
