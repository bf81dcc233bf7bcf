// Tests the package in Firefox. bindings/check runs this file in a folder that has the packs.
//
// It uses Puppeteer, because Playwright cannot drive the Firefox that Debian ships.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import puppeteer from "puppeteer-core";

import { answersIn, queries, serve } from "./site.js";

const executablePath = process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
const { server, exampleUrl } = await serve();
const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
after(() => Promise.all([browser.close(), server.close()]));

async function examplePage() {
  const page = await browser.newPage();
  await page.goto(exampleUrl);
  await page.waitForSelector("li");
  return page;
}

function textsOf(page, selector) {
  return page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
}

test("the shared queries have their listed answers in Firefox", async () => {
  const page = await examplePage();
  assert.equal(await answersIn(page), queries);
});

test("the example searches the bestiary in Firefox", async () => {
  const page = await examplePage();
  await page.type("input[type=search]", "eclat");
  assert.deepEqual(await textsOf(page, "li strong"), ["Luciole-lanterne", "Golem de résine"]);
  assert.deepEqual(await textsOf(page, "mark"), ["Éclat", "Éclat"]);
  await page.select("select", "ja");
  await page.locator("input[type=search]").fill("いのしし");
  assert.deepEqual(await textsOf(page, "mark"), ["イノシシ"]);
});

test("bundles are unpacked in Firefox", async () => {
  const page = await examplePage();
  const name = await page.evaluate(async () => {
    const { Pack } = await import("/dist/index.js");
    const pack = await Pack.loadBundle("../packs/en.lorebundle");
    return pack.table("monster").get("sap-boar").name;
  });
  assert.equal(name, "Sap Boar");
});
