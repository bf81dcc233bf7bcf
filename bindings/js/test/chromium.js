import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

/** Starts the headless browser in $CHROMIUM, or else the `chromium` on the path. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
