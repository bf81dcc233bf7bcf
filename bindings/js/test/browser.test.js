// Tests the package in Chromium. bindings/check runs this file in a folder that has the packs.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, test } from "node:test";

import { launch } from "./chromium.js";

const queries = await readFile(new URL("../../../testdata/queries.txt", import.meta.url), "utf8");

const CONTENT_TYPES = { html: "text/html", js: "text/javascript" };

/** Maps a URL's path to a pack's file in the working folder, or to a file of the package. */
function fileFor(path) {
  for (const [prefix, folder] of [
    ["/example/pack/", "game/"],
    ["/packs/", ""],
  ]) {
    if (path.startsWith(prefix)) return folder + path.slice(prefix.length);
  }
  return new URL(`..${path}`, import.meta.url);
}

// The server only serves static files.
const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://localhost").pathname;
  const extension = path.split(".").pop();
  const type = CONTENT_TYPES[extension] ?? "application/octet-stream";
  const contents = await readFile(fileFor(path)).catch(() => undefined);
  response.writeHead(contents ? 200 : 404, { "content-type": type });
  response.end(contents);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]));

async function examplePage() {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/example/index.html`);
  return page;
}

test("the shared queries have their listed answers", async () => {
  const page = await examplePage();
  const answered = await page.evaluate(async (queries) => {
    const { Pack } = await import("lorepack");
    const { answers } = await import("/test/answers.js");
    const tags = { game: ["fr", "en", "ja"], oddities: ["fr", "en"] };
    return answers(queries, (name) => Pack.load(`../packs/${name}`, ...tags[name]));
  }, queries);
  assert.equal(answered, queries);
});

test("the example searches the bestiary", async () => {
  const page = await examplePage();
  await page.getByText("7 monsters").waitFor();
  await page.getByRole("searchbox").pressSequentially("eclat");
  assert.deepEqual(await page.locator("li strong").allTextContents(), ["Luciole-lanterne", "Golem de résine"]);
  assert.deepEqual(await page.locator("mark").allTextContents(), ["Éclat", "Éclat"]);
  await page.getByRole("combobox").selectOption("ja");
  await page.getByRole("searchbox").fill("いのしし");
  assert.deepEqual(await page.locator("mark").allTextContents(), ["イノシシ"]);
});
