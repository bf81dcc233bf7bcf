// The peer of the JavaScript package: the items as JSON, in a Map and in MiniSearch.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import { measure, measureStartUp, memoryInUse, readLines } from "./measure.mjs";

const MiniSearch = createRequire(new URL("../js/package.json", import.meta.url))("minisearch");

const keys = readLines("keys.txt").map(Number);
const typedTexts = readLines("typed.txt");

/** Ignores case and accents, as lorepack does. */
function fold(word) {
  return word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Only the last word is unfinished, and every word must match. */
const searchOptions = { prefix: (_, index, words) => index === words.length - 1, combineWith: "AND" };

const memoryBefore = memoryInUse();
const { byId, index } = await measureStartUp(() => {
  const items = JSON.parse(readFileSync("items.json", "utf8"));
  const index = new MiniSearch({ fields: ["name"], processTerm: fold, searchOptions });
  index.addAll(items);
  index.search(typedTexts[0]);
  return { byId: new Map(items.map((item) => [item.id, item])), index };
});

measure("lookup", keys, (key) => byId.get(key).level);
console.log(`memory,${memoryInUse() - memoryBefore}`);
measure("keystroke", typedTexts, (typed) => index.search(typed).slice(0, 20).length);
