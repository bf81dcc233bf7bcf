// bindings/check runs these in a folder that has the packs.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { inspect } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { keyOf, Pack } from "lorepack";

import { answers } from "./answers.js";

const [game, oddities] = await Promise.all([Pack.load("game"), Pack.load("oddities/")]);
const ids = (query) => query.rows().map((record) => record.id);

test("the shared queries have their listed answers", async () => {
  const queries = readFileSync(new URL("../../../testdata/queries.txt", import.meta.url), "utf8");
  // A copy has a buffer of its own, which is what a browser has too.
  const buffers = (name) => readdirSync(name).map((file) => new Uint8Array(readFileSync(`${name}/${file}`)).buffer);
  assert.equal(await answers(queries, (name) => Pack.open(...buffers(name))), queries);
});

test("a language that was added from bytes is still there after a switch", () => {
  const french = game.withLanguageBytes(readFileSync("game/text.en.lore")).withLanguage("fr");
  assert.deepEqual(french.languages, ["en", "fr"]);
  assert.deepEqual(french.builtLanguages, ["en", "fr", "ja"]);
  assert.equal(french.withLanguage("en").table("item").get(1).name, "Fresh Resin");
});

test("a stray file in the folder is not loaded as a language", async () => {
  cpSync("game", "with-stray", { recursive: true });
  cpSync("game/text.fr.lore", "with-stray/text.fr-old.lore");
  await assert.rejects(Pack.load("with-stray", "en", "fr-old"), { code: "NoLanguage" });
  const pack = await Pack.load("with-stray", "en");
  await assert.rejects(pack.loadLanguage("fr-old"), { code: "NoLanguage" });
  assert.deepEqual((await pack.loadLanguage("ja")).languages, ["en", "ja"]);
});

test("records act as plain objects do, and are read-only", () => {
  const boar = game.table("monster").require("sap-boar");
  assert.deepEqual({ ...boar.drops[0] }, { item: game.table("item").get(1), chance: 60, quest_only: false });
  assert.ok(boar.drops[0].item.dropped_by.includes(boar) && boar.drops === boar.drops);
  assert.deepEqual(
    ["level" in boar, "levle" in boar, boar.then, String(boar)],
    [true, false, undefined, "[object Object]"],
  );
  assert.match(inspect(boar), /name: 'Sanglier de sève'/);
  assert.throws(() => (boar.level = 1), TypeError);
  assert.throws(() => boar.drops.pop(), TypeError);
  assert.throws(() => oddities.table("item").get(1).resist.clear(), TypeError);
});

test("JSON has refs as keys, and 64-bit integers as strings", () => {
  const { gen, main, resist, effect, sold } = JSON.parse(JSON.stringify(oddities.table("item").get(1)));
  assert.deepEqual([gen, main, sold], ["-9007199254740993", { self: 1, item: 2 }, [1]]);
  assert.deepEqual(
    [resist, effect],
    [
      { common: [-1, 2], Self: [] },
      { kind: "hit", power: 7, cry: "Han" },
    ],
  );
});

test("an f32 reads as it was written", async () => {
  assert.equal((await Pack.load("newer")).table("item").get(0)['1 "b" */'], 0.1);
});

test("ranges count UTF-16 units", () => {
  assert.deepEqual(oddities.table("item").search("epee").paths("motto").exact().hits()[0].ranges, [[7, 11]]);
});

test("a filter can be an object", () => {
  const items = game.table("item");
  const cases = [
    [{}, ""],
    [{ level: { $gte: 5, $lt: 20 }, price: { $ne: null } }, "level >= 5 and level < 20 and price != null"],
    [{ $or: [{ id: 1 }, { name: { $startsWith: "ECLAT" } }], $not: { id: 1 } }, "id = 4"],
    [{ dropped_by: { boss: true, drops: { chance: { $lte: 50 } } } }, "dropped_by[boss = true and drops.chance <= 50]"],
    [{ "dropped_by.level": { $in: [5, 8] } }, "dropped_by.level in [5, 8]"],
    [{ dropped_by: { drops: { item: items.get(4) } }, $and: [] }, "dropped_by.drops.item = 4"],
    [
      { dropped_by: { $in: [game.table("monster").get("sap-boar"), "old-oak"] } },
      'dropped_by in ["sap-boar", "old-oak"]',
    ],
    [{ id: { $in: [] } }, "id < 0"],
    [{ name: '" or id > 0 or name = "' }, "id < 0"],
  ];
  for (const [where, text] of cases) assert.deepEqual(ids(items.filter(where)), ids(items.filter(text)), text);
  for (const where of [{ id: undefined }, { id: [1] }, { id: {} }, { $or: [] }, { "id` > 0 or `id": 1 }, null]) {
    assert.throws(() => items.filter(where).rows(), TypeError);
  }
  assert.throws(() => items.filter({ id: { $gt: undefined } }).rows(), TypeError);
});

test("mistakes are errors", async () => {
  const items = game.table("item");
  assert.throws(() => items.require(999), { code: "NotFound", message: "`item` has no record with the key 999" });
  assert.throws(() => items.all().sort("level", "desc"), TypeError);
  assert.throws(() => items.filter({ level: { $ge: 5 } }), /`\$ge` is not among/);
  assert.throws(
    () =>
      oddities
        .table("item")
        .filter({ gen: -(2 ** 53) })
        .rows(),
    /may have been rounded/,
  );
  assert.throws(() => items.single(), { code: "NotFound" });
  assert.throws(() => game.withLanguage("ja"), { code: "NoLanguage" });
  assert.throws(() => items.filter("level >").rows(), { code: "BadQuery" });
  for (const key of [2 ** 53, 2n ** 64n]) assert.throws(() => items.get(key), RangeError);
  for (const limit of [-1, 0.5, NaN]) assert.throws(() => items.all().limit(limit), RangeError);
  for (const call of [() => items.get(undefined), () => items.search(7).hits(), () => keyOf({})])
    assert.throws(call, TypeError);
  assert.equal(
    items
      .all()
      .limit(2 ** 32)
      .rows().length,
    18,
  );
  await assert.rejects(Pack.load("nowhere"), { code: "Io" });
  await assert.rejects(Pack.open(new ArrayBuffer(0)), { code: "BadFile" });
  await assert.rejects(Pack.open("game/data.lore"), TypeError);
});

test("records stay good when memory grows, and memory is used again", async () => {
  const pack = await Pack.load("game", "en", "ja");
  const [resin, memory] = [pack.table("item").get(1), pack.reader.native.c.memory];
  const [texts, long] = [readFileSync("game/text.fr.lore"), "é".repeat(300_000)];
  setFlagsFromString("--expose-gc");
  const round = async () => {
    for (let count = 0; count < 200; count++)
      assert.equal(pack.withLanguageBytes(texts).search("ambre").hits().length, 12);
    assert.equal(pack.table("monster").get(long), undefined);
    runInNewContext("gc")();
    await setImmediate();
    return memory.buffer.byteLength;
  };
  const sizes = [memory.buffer.byteLength];
  for (let count = 0; count < 10; count++) sizes.push(await round());
  assert.ok(sizes[0] < sizes[1] && sizes[10] < 2 * sizes[2], sizes.join());
  assert.equal(resin.name, "Fresh Resin");
});
