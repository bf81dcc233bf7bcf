// The page in headless Chromium. $LOREPACK is the command, by default the one that `cargo test` builds.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { launch } from "../../../bindings/js/test/chromium.js";

const root = join(import.meta.dirname, "../../..");
const browser = await launch();
after(() => browser.close());

/** Browses a copy of a game in testdata. The test fails if the page logs an error, or asks anything of another server. */
async function browse(t, game, edits = []) {
  const folder = mkdtempSync(join(tmpdir(), "lorepack-"));
  cpSync(join(root, "testdata", game), folder, { recursive: true });
  const edit = (file, old, replacement) => {
    const text = readFileSync(join(folder, file), "utf8");
    assert.ok(text.includes(old), old);
    writeFileSync(join(folder, file), text.replace(old, replacement));
  };
  for (const each of edits) edit(...each);

  const server = spawn(process.env.LOREPACK ?? join(root, "target/debug/lorepack"), ["browse", folder, "--port", "0"]);
  let printed;
  for await (const line of createInterface(server.stderr)) if ((printed = /http:\S+/.exec(line)?.[0])) break;
  server.stderr.resume();
  const address = new URL("/", printed).href;

  const [page, surprises] = [await browser.newPage(), []];
  page.on("pageerror", (error) => surprises.push(error));
  page.on("dialog", (dialog) => surprises.push(dialog.message()));
  page.on("console", (message) => server.killed || surprises.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address) || surprises.push(request.url()));
  t.after(async () => {
    await page.close();
    server.kill();
    rmSync(folder, { recursive: true });
    assert.deepEqual(surprises, []);
  });
  await page.goto(printed);

  /** Waits until these are the texts of all that `selector` finds. */
  const shows = async (selector, ...texts) => {
    const agree = ([selector, texts]) =>
      [...document.querySelectorAll(selector)].map((it) => it.textContent).join("|") === texts.join("|");
    for (let tries = 0; tries < 500 && !(await page.evaluate(agree, [selector, texts])); tries++)
      await page.waitForTimeout(20);
    assert.deepEqual(await page.locator(selector).allTextContents(), texts);
  };
  return { page, address, printed, edit, shows, server };
}

test("a search leads to a record, a ref to another, and Back to each again", async (t) => {
  const { page, shows } = await browse(t, "game");
  await shows("h1", "sylvambre");
  await page.keyboard.type("eclat d'am");
  await shows(".hits .result", "Éclat d’ambre", "Luciole-lanterne", "Golem de résine", "Les mains collantes");
  await shows(".hits li:nth-child(2) :is(code, mark)", "drops › item › name", "Éclat", "d’am");
  assert.match(await page.getByRole("status").textContent(), /^4 hits · [\d.]+ [µm]s$/);

  await page.getByRole("link", { name: "Golem de résine" }).click();
  await page.getByRole("link", { name: "Résine fraîche" }).click();
  await shows("h1", "Résine fraîche");
  await shows("h2 + * li a", "Golem de résine", "Sanglier de sève", "In a table");
  await page.getByLabel("Language").selectOption("en");
  await shows("h1", "Fresh Resin");
  await page.getByRole("link", { name: "In a table" }).click();
  await shows(".grid td:nth-child(3)", "Resin Golem", "Sap Boar");

  for (const title of ["Fresh Resin", "Résine fraîche", "Golem de résine"]) {
    await page.goBack();
    await shows("h1", title);
  }
  await page.goBack();
  await shows(".tabs [aria-current]", "All 4");
  assert.equal(await page.getByRole("searchbox").first().inputValue(), "eclat d'am");
  await page.goBack();
  await shows("h1", "sylvambre");
});

test("an item named <script> is shown, and not run", async (t) => {
  const name = "<script>alert(1)</script><img src=x onerror=alert(2)>";
  const { page, address, shows, edit } = await browse(t, "game", [["items.csv", "Résine fraîche", name]]);
  await page.getByRole("searchbox").first().fill("<script>");
  await shows(".hits li:first-child .result", name);
  await page.keyboard.press("Enter");
  await shows("h1", name);
  assert.equal(await page.title(), `${name} · sylvambre`);
  await page.goto(`${address}?table=item&filter=${encodeURIComponent(name)}`);
  await shows(".mistake pre", name);
  await page.goto(`${address}?table=item&filter=id=1`);
  await shows(".grid td:nth-child(3)", name);
  edit("items.csv", "resource,1,", `${name},1,`);
  await page.locator(".problems", { hasText: "<script>alert(1)" }).waitFor();
  assert.equal(await page.locator("main :is(script, img)").count(), 0);
});

test("fallback texts are marked, and 64-bit integers are exact", async (t) => {
  const { page, address, shows } = await browse(t, "oddities");
  await page.goto(`${address}?table=item&key=1`);
  await shows(".fields > tr:is(:nth-child(6), :nth-child(17)) .number", "-9007199254740993", "18446744073709551615");
  await shows(".fallback");
  await page.getByLabel("Language").selectOption("en");
  await shows("h1", "Sword");
  await shows(".fallback", "Han", "Arc", "🗡️ 𠮷 Épée e\u0301toilée");
  await page.getByRole("searchbox").fill("arc");
  await shows(".hits .fallback", "Arc");
});

test("a table is filtered, sorted and paged from the keyboard, and a wrong filter is explained", async (t) => {
  const rows = Array.from({ length: 120 }, (_, at) => `${100 + at},n${at},n${at},n${at},weapon,${at + 61},,,,,\n`);
  const { page, address, shows } = await browse(t, "game", [["items.csv", "2,Écorce", `${rows.join("")}2,Écorce`]]);
  await page.goto(`${address}?table=item`);
  await shows(".grid tr:first-child td:nth-child(2)", "1");
  await page.keyboard.type("flevle");
  await shows(".mistake p", "the filter ends too soon; expected one of = != < <= > >= ~ starts in");
  await page.keyboard.type(" > 60");
  await shows(".mistake :is(mark, p)", "levle", "item has no field levle; did you mean level?");
  await page.getByLabel("Filter").fill("level > 60");
  await page.getByRole("link", { name: /^level/ }).press("Enter");
  await shows("[aria-sort=ascending] span", "level");
  await page.keyboard.press("Enter");
  await shows(".grid tr:first-child td:nth-child(2)", "219");
  await page.keyboard.press("]");
  await shows(".grid tr:first-child td:nth-child(2)", "169");
  assert.equal(page.url(), `${address}?table=item&filter=level+%3E+60&sort=level%3Adesc&page=2`);
  await page.reload();
  await page.getByText("51–100 of 120 records").waitFor();
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await shows("h1", "n68");
});

test("saving a source updates the page, or shows its errors over the last pack", async (t) => {
  const { page, address, edit, shows, server } = await browse(t, "game");
  await page.goto(`${address}?table=item&key=3`);
  await shows("h1", "Défense de sanglier");
  edit("items.csv", "resource,5,", "resource,five,");
  await page.locator(".problems", { hasText: /items\.csv:4:\d+.*found "five"/ }).waitFor();
  await shows("h1", "Défense de sanglier");
  edit("items.csv", "Défense de sanglier,", "Croc,");
  edit("items.csv", "five", "5");
  await shows("h1, .problems", "Croc");
  server.kill();
  await page.getByText("has stopped").waitFor();
});

test("a slow server holds up neither typing nor keys, and Back returns to the same row", async (t) => {
  const { page, address, shows } = await browse(t, "game");
  await shows("h1", "sylvambre");
  const held = [];
  await page.route("**/api/search*", (route) => held.push(route));
  await page.keyboard.type("bouclier");
  while (held.length === 0) await page.waitForTimeout(10);
  await held.shift().continue();
  await page.locator("mark", { hasText: /^B$/ }).first().waitFor();
  await page.getByRole("link", { name: "Where the bytes go" }).click();
  await page.locator(".legend").waitFor();

  await page.setViewportSize({ width: 1000, height: 400 });
  await page.goto(`${address}?table=item`);
  await page.locator(".grid").waitFor();
  for (let count = 0; count < 12; count++) await page.keyboard.press("ArrowDown");
  const place = () =>
    page.evaluate(() => [document.activeElement.ariaLabel, document.querySelector(".scroller").scrollTop > 0]);
  assert.deepEqual(await place(), ["Open 12", true]);
  await page.keyboard.press("Enter");
  await shows("h1", "Ambre du Vieux Chêne");
  for (const step of ["goBack", "goForward", "goBack"]) {
    await page[step]();
    await page
      .locator(step === "goBack" ? ".grid" : ".fields")
      .first()
      .waitFor();
  }
  assert.deepEqual(await place(), ["Open 12", true]);
  await page.keyboard.press("Enter");
  await page.keyboard.type("]]]");
  await shows("h1", "Lettre tachée de résine");
});

test("an address that names what the pack has lost still leads somewhere", async (t) => {
  const { page, address, shows } = await browse(t, "game");
  await page.goto(`${address}?q=golem&table=gone&lang=de`);
  await shows(".hits li:first-child .result", "Golem de résine");
  await page.goto(`${address}?table=title&sort=gone&lang=EN`);
  await shows(".grid .text", "Resin Tapper", "Firebreak", "Keeper of the Amber");
  assert.match(await page.locator(".mistake").textContent(), /the sort is wrong: title has no field gone/);
  assert.equal(await page.getByLabel("Language").inputValue(), "en");
});

test("the bytes are drawn, in light and in dark", async (t) => {
  const { page, shows } = await browse(t, "game");
  await page.getByRole("link", { name: "Where the bytes go" }).click();
  await shows(".chart:nth-of-type(2) th", "data.lore", "text.en.lore", "text.fr.lore", "text.ja.lore");
  const kinds = ["records", "lists", "strings", "texts", "key index", "value blocks", "folded copies", "gram index"];
  await shows(".legend th", ...kinds, "the rest");
  const width = (selector) =>
    page.locator(selector).evaluateAll((all) => all.reduce((sum, it) => sum + it.getBoundingClientRect().width, 0));
  assert.ok(Math.abs((await width(".whole span")) - (await width(".whole"))) < 1);
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await ground(), light);
  await page.getByTitle("Light or dark").click();
  assert.equal(await ground(), light);
});

test("a browser sees the pack only once it has opened the printed address, and then in every tab", async (t) => {
  const { address, printed } = await browse(t, "game");
  const context = await browser.newContext();
  t.after(() => context.close());
  const heading = (page, name) => page.getByRole("heading", { name, level: 1 }).waitFor();

  const shared = await context.newPage();
  await shared.goto(`${address}?table=item&key=3`);
  await shared.getByText("Open the address that").waitFor();
  assert.doesNotMatch(await shared.content(), /sylvambre|sanglier/);

  const first = await context.newPage();
  await first.goto(printed);
  await heading(first, "sylvambre");
  assert.equal(first.url(), address);
  assert.deepEqual(await context.cookies(), []);

  await shared.bringToFront();
  await heading(shared, "Défense de sanglier");
  // A link from an earlier run must not lock the browser out.
  assert.equal((await first.goto(`${address}?token=outdated`)).status(), 403);
  await shared.reload();
  await heading(shared, "Défense de sanglier");
});

test("the banner counts the repeats of an error", async (t) => {
  const rows = Array.from({ length: 300 }, (_, at) => `${100 + at},n${at},n${at},n${at},weapon,high,,,,,\n`);
  const { shows } = await browse(t, "game", [["items.csv", "2,Écorce", `${rows.join("")}2,Écorce`]]);
  await shows(".problems summary", "300 errors");
});
