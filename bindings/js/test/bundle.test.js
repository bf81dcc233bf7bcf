// Tests bundles in Node. bindings/check runs this file in a folder that has the packs and their bundles.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Pack, PackError, setUnpackWasm } from "lorepack";

import { answers } from "./answers.js";

/** The offset of a bundle's version, which follows its magic number. */
const VERSION_OFFSET = 8;

function boarName(pack) {
  return pack.table("monster").get("sap-boar").name;
}

async function assertFails(promise, code, message) {
  await assert.rejects(promise, PackError);
  await assert.rejects(promise, { code, message });
}

test("the shared queries have their listed answers from bundles", async () => {
  const queries = readFileSync(new URL("../../../testdata/queries.txt", import.meta.url), "utf8");
  assert.equal(await answers(queries, (name) => Pack.loadBundle(`${name}.lorebundle`)), queries);
});

test("a pack starts in the default language, or else in the bundle's first", async () => {
  const whole = await Pack.loadBundle("game.lorebundle");
  assert.equal(whole.language, "fr");
  assert.deepEqual(whole.languages, ["en", "fr", "ja"]);
  const english = await Pack.loadBundle("en.lorebundle");
  assert.deepEqual(english.languages, ["en"]);
  assert.equal(boarName(english), "Sap Boar");
});

test("a bundle opens from a part of a buffer, which the caller can reuse at once", async () => {
  const padded = Buffer.concat([Buffer.alloc(3), readFileSync("en.lorebundle"), Buffer.alloc(3)]);
  const opening = Pack.openBundle(padded.subarray(3, -3));
  padded.fill(0);
  assert.equal(boarName(await opening), "Sap Boar");
  await assert.rejects(Pack.openBundle("en.lorebundle"), { name: "TypeError", message: /loadBundle/ });
});

test("languages are added from a bundle, to a pack from a bundle or from a folder", async () => {
  const english = await Pack.loadBundle("en.lorebundle");
  const japanese = await english.loadLanguageBundle("ja.lorebundle");
  assert.equal(japanese.language, "ja");
  assert.deepEqual(japanese.languages, ["en", "ja"]);
  assert.equal(boarName(japanese), boarName(await Pack.load("game", "ja")));
  assert.deepEqual(english.languages, ["en"]);

  const french = await Pack.load("game");
  const all = await french.openLanguageBundle(readFileSync("game.lorebundle"));
  assert.equal(all.language, "en");
  assert.deepEqual(all.languages, ["en", "fr", "ja"]);
});

test("a missing, damaged, newer or wrong file has its own code", async () => {
  await assertFails(Pack.loadBundle("missing.lorebundle"), "Io", /missing\.lorebundle/);
  await assertFails(Pack.loadBundle("game/data.lore"), "BadFile", /not a lorepack bundle/);
  await assertFails(Pack.openBundle(new ArrayBuffer(0)), "BadFile", /not a lorepack bundle/);

  const bundle = readFileSync("en.lorebundle");
  await assertFails(Pack.openBundle(bundle.subarray(0, -1)), "BadFile", /damaged/);
  bundle[bundle.length >> 1] ^= 1;
  await assertFails(Pack.openBundle(bundle), "BadFile", /damaged/);
  bundle.writeUInt16LE(99, VERSION_OFFSET);
  await assertFails(Pack.openBundle(bundle), "NewerFormat", /version 99/);

  await assertFails(Pack.loadBundle("ja.lorebundle"), "WrongPack", /only languages/);
  const other = await Pack.load("oddities");
  await assertFails(other.loadLanguageBundle("ja.lorebundle"), "WrongPack", /another pack/);
});

test("only bundles need the second module, and setUnpackWasm says where it is", async () => {
  setUnpackWasm("missing.wasm");
  await Pack.load("game");
  await assertFails(Pack.loadBundle("en.lorebundle"), "Io", /setUnpackWasm/);
  setUnpackWasm(new URL(import.meta.resolve("lorepack/lorepack-unpack.wasm")));
  assert.equal(boarName(await Pack.loadBundle("en.lorebundle")), "Sap Boar");
});
