// Tests taking a newer pack, and verifying one. bindings/check runs this file.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Pack } from "lorepack";

const lorepack = process.env.LOREPACK ?? join(import.meta.dirname, "../../../target/debug/lorepack");

/** Builds a pack of these rows, over any earlier one of that name, and returns its folder. */
function build(name, rows, languages = "en = {}, fr = {}") {
  const folder = join("rebuilt", name);
  const manifest = `
    pack = { name = "shop", default_language = "en" }
    languages = { ${languages} }
    tables.item = { source = "items.csv", key = "id", fields = { id = "u32", name = { type = "text", from = "{lang}" } } }
  `;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "lorepack.toml"), manifest);
  writeFileSync(join(folder, "items.csv"), `id,en,fr\n${rows}\n`);
  execFileSync(lorepack, ["build", folder, "-o", join(folder, "pack")], { stdio: "pipe" });
  return join(folder, "pack");
}

const nameIn = (pack) => pack.table("item").single().name;

test("a pack has a newer one only once its data or its language has changed", async () => {
  const pack = await Pack.load(build("texts", "1,Sword,Épée"), "fr", "en");
  assert.equal(await pack.newer(), undefined);

  build("texts", "1,Sword,Lame");
  assert.equal(await pack.withLanguage("en").newer(), undefined);
  const reworded = await pack.newer();
  assert.deepEqual([nameIn(pack), nameIn(reworded)], ["Épée", "Lame"]);
  assert.deepEqual(reworded.languages, ["en", "fr"]);
  assert.equal(await reworded.newer(), undefined);

  build("texts", "2,Stick,Bâton");
  assert.equal(nameIn(await reworded.newer()), "Bâton");
});

test("a newer pack that has lost the language is in its default one", async () => {
  const pack = await Pack.load(build("dropped", "1,Sword,Épée"), "fr");
  build("dropped", "1,Sword,Épée", "en = {}");
  assert.equal(nameIn(await pack.newer()), "Sword");
});

test("what was opened from bytes has no newer one", async () => {
  const folder = build("bytes", "1,Sword,Épée");
  const french = readFileSync(join(folder, "text.fr.lore"));
  const opened = await Pack.open(readFileSync(join(folder, "data.lore")), french);
  const mixed = (await Pack.load(folder, "fr")).withLanguageBytes(french);
  build("bytes", "1,Sword,Lame");
  assert.equal(await opened.newer(), undefined);
  assert.equal(await mixed.newer(), undefined);
});

test("a newer pack does not ask the folder for a language that came from bytes", async () => {
  const folder = build("elsewhere", "1,Sword,Épée");
  const french = readFileSync(join(folder, "text.fr.lore"));
  const pack = (await Pack.load(folder)).withLanguageBytes(french);
  build("elsewhere", "2,Stick,Bâton");
  rmSync(join(folder, "text.fr.lore"));
  assert.equal(nameIn(await pack.newer()), "Stick");
});

test("a filter serves its pack's languages, and no other pack", async () => {
  const folder = build("prepared", "1,Sword,Épée");
  const pack = await Pack.load(folder, "en", "fr");
  const named = pack.table("item").prepare("name ~ ?1");
  assert.equal(pack.withLanguage("fr").table("item").filter(named, "epee").count(), 1);
  const other = await Pack.load(folder);
  assert.throws(() => other.table("item").filter(named, "sword").count(), { code: "InvalidArgument" });
});

test("verifying finds damage that opening does not", async () => {
  const rows = Array.from({ length: 20000 }, (_, index) => `${index * 7919},Sword ${index},Épée`);
  const folder = build("damaged", rows.join("\n"));
  const [data, texts] = ["data.lore", "text.en.lore"].map((name) => readFileSync(join(folder, name)));
  data[data.length >> 1] ^= 1;
  texts[texts.length >> 1] ^= 1;
  const pack = await Pack.open(data, texts);
  assert.throws(() => pack.verifyData(), { code: "BadFile" });
  assert.throws(() => pack.verifyLanguage(), { code: "BadFile" });
});
