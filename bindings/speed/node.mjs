// The JavaScript part of `run`.

import { Pack } from "../js/dist/index.js";
import { measure, measureStartUp, memoryInUse, readLines } from "./measure.mjs";

const keys = readLines("keys.txt").map(Number);
const typedTexts = readLines("typed.txt");

const memoryBefore = memoryInUse();
const pack = await measureStartUp(async () => {
  const loaded = await Pack.load("pack");
  loaded.table("item").search(typedTexts[0]).limit(20).hits();
  return loaded;
});
const items = pack.table("item");
const monsters = pack.table("monster");

measure("lookup", keys, (key) => items.get(key).level);
console.log(`memory,${memoryInUse() - memoryBefore}`);
measure("text", keys, (key) => Number(items.get(key).name.endsWith("7")));
measure("list", readLines("slugs.txt"), (slug) => {
  return monsters.get(slug).drops.reduce((total, drop) => total + drop.item.level, 0);
});

const fromLevel = items.prepare("level >= ?1");
const lowestLevels = Array.from({ length: 100 }, (_, index) => index + 1);
measure("page", lowestLevels, (lowest) => {
  const page = items.filter(fromLevel, lowest).sort("name").offset(40).limit(20).rows();
  return page.reduce((total, item) => total + item.level, 0);
});

measure("keystroke", typedTexts, (typed) => {
  const hits = items.search(typed).limit(20).hits();
  return hits.reduce((total, hit) => total + hit.ranges.length, 0);
});
