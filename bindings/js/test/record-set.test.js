// Tests record sets in Node. bindings/check runs this file in a folder that has the packs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { inspect } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { Pack } from "lorepack";

const game = await Pack.load("game");
const items = game.table("item");

test("each run of a search sees the set as it is then", () => {
  const loot = items.newSet();
  const search = game.table("monster").search("eclat").through(loot);
  assert.equal(search.count(), 0);
  loot.add(4);
  assert.equal(search.count(), 2);
  loot.delete(4);
  assert.equal(search.count(), 0);
});

test("a set lists its records, and its keys survive a saved game", () => {
  const loot = items.newSet(new Set([12, 4]));
  assert.deepEqual([...loot], [items.get(4), items.get(12)]);
  assert.equal(inspect(loot), "RecordSet(2) of item");

  const affinities = game.table("affinity");
  const saved = JSON.stringify(affinities.newSet([[2, 1]]).keys());
  assert.equal(saved, '[["fire","wood"]]');
  assert.ok(affinities.newSet(JSON.parse(saved)).has("fire", "wood"));
});

test("a set must be carried over to another pack", async () => {
  const oddities = await Pack.load("oddities");
  // This build has a new first record, so every position has moved.
  const newer = await Pack.load("newer");
  const set = oddities.table("item").newSet([2]);
  const refusal = { code: "InvalidArgument", message: /call its `forPack`/ };
  assert.throws(() => newer.table("item").all().within(set).rows(), refusal);
  assert.throws(() => newer.search("arc").within(set).hits(), refusal);
  assert.throws(() => newer.search("arc").through(set).hits(), refusal);
  assert.equal(newer.table("item").all().within(set.forPack(newer)).rows()[0].name, "Arc");

  assert.deepEqual(newer.table("item").newSet([0, 1]).forPack(oddities).keys(), [[1]]);
  // The first part of this key is a ref.
  const results = oddities.table("result").newSet([[2, "north"]]);
  assert.deepEqual(results.forPack(newer).keys(), [[2, "north"]]);
});

test("an argument of the wrong type is refused", () => {
  assert.throws(() => game.table("monster").newSet("sap-boar"), TypeError);
  assert.throws(() => game.table("affinity").newSet(["fire", "wood"]), TypeError);
  assert.throws(() => items.newSet().add(2 ** 53), RangeError);
  assert.throws(
    () =>
      items
        .search("a")
        .within(new Set([4]))
        .hits(),
    /expected a set from a table's `newSet`/,
  );
  assert.throws(() => items.search("a").sort("level", "desc"), TypeError);
  assert.throws(() => items.search("a").tab(1), TypeError);
});

test("a set is freed when it is garbage, but not while a search holds it", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const search = items.search("ambre").within(items.newSet([4, 12]));
  const memory = game.reader.native.c.memory;

  const sizes = [];
  for (let round = 0; round < 10; round++) {
    for (let count = 0; count < 20_000; count++) {
      items.newSet();
    }
    collectGarbage();
    // Finalizers run in a later task.
    await setImmediate();
    sizes.push(memory.buffer.byteLength);
  }
  assert.ok(sizes[9] < 2 * sizes[1], `the memory kept growing: ${sizes}`);
  assert.equal(search.count(), 2);
});
