// Tests the choice of a language for the player's locales, on the disk and from a server.
// bindings/check runs this file.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { test } from "node:test";

import { Pack } from "../dist/index.js";

/** Serves the sample game. `refuse` may answer a request itself, and then returns a true value. */
async function serve(t, refuse) {
  const requests = [];
  const server = createServer((request, response) => {
    const name = basename(request.url);
    requests.push(`${request.method} ${name}`);
    if (refuse(name, response, request)) return;
    response.end(readFileSync(join("game", name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}/pack`, requests };
}

test("the closest of the loaded languages is chosen", async () => {
  const pack = await Pack.load("game", "fr", "en");
  const locales = ["de_CH.UTF-8", "ja-JP", "en-AU"];
  assert.equal(pack.withClosestLanguage(locales).table("item").get(1).name, "Fresh Resin");
  assert.equal(pack.withClosestLanguage([]).language, "fr");
  assert.equal(pack.closestLanguage(locales), "en");
  assert.equal(pack.closestLanguage("fr-CA"), "fr");
  assert.equal(pack.closestLanguage("ko"), undefined);
  assert.equal(pack.closestLanguage(locales, pack.builtLanguages), "ja");
});

test("only the closest language is downloaded, and another can follow", async (t) => {
  const { url, requests } = await serve(t, () => false);
  const pack = await Pack.loadClosest(url, ["ko", "ja-JP", "en"]);
  assert.equal(pack.language, "ja");
  assert.deepEqual(requests, ["GET data.lore", "GET text.ja.lore"]);
  assert.deepEqual(await pack.availableLanguages(), ["en", "fr", "ja"]);
  assert.deepEqual((await pack.loadLanguage("en")).languages, ["en", "ja"]);
  assert.equal((await Pack.loadClosest(url, ["ko"])).language, "fr");
});

const ABSENCES = {
  404: (response) => response.writeHead(404).end(),
  403: (response) => response.writeHead(403).end(),
  "its home page": (response) => response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>"),
};

for (const [answer, send] of Object.entries(ABSENCES)) {
  test(`a language is passed over if the server answers with ${answer}`, async (t) => {
    const { url } = await serve(t, (name, response) => name === "text.ja.lore" && send(response));
    const pack = await Pack.loadClosest(url, ["ja-JP", "en-GB"]);
    assert.equal(pack.language, "en");
    assert.deepEqual(await pack.availableLanguages(), ["en", "fr"]);
  });
}

test("a server's failure is an error, and not a missing language", async (t) => {
  const { url } = await serve(t, (name, response) => name === "text.ja.lore" && response.writeHead(503).end());
  await assert.rejects(Pack.loadClosest(url, ["ja", "en"]), { code: "Io", message: /503/ });
  const pack = await Pack.load(url);
  await assert.rejects(pack.availableLanguages(), { code: "Io", message: /503/ });
});

test("a folder without the default language gives one that it has", async () => {
  cpSync("game", "without-french", { recursive: true });
  rmSync("without-french/text.fr.lore");
  const pack = await Pack.loadClosest("without-french", ["fr-CA"]);
  assert.equal(pack.language, "en");
  assert.deepEqual(await pack.availableLanguages(), ["en", "ja"]);
});

test("a pack from bytes has only the languages that it was given", async () => {
  const pack = await Pack.open(readFileSync("game/data.lore"), readFileSync("game/text.ja.lore"));
  assert.deepEqual(await pack.availableLanguages(), ["ja"]);
});

test("a pack from 0.1.0 is asked for the locales' own languages", async () => {
  const folder = join(import.meta.dirname, "../../../testdata/v1/pack");
  const pack = await Pack.loadClosest(folder, ["C", "de-CH", "ja_JP.UTF-8"]);
  assert.equal(pack.language, "ja");
  assert.deepEqual(await pack.availableLanguages(), ["en", "ja"]);
});
