// Serves the package and the working folder's packs, as a static host would.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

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

async function respond(request, response) {
  const path = new URL(request.url, "http://localhost").pathname;
  const extension = path.split(".").pop();
  const type = CONTENT_TYPES[extension] ?? "application/octet-stream";
  const contents = await readFile(fileFor(path)).catch(() => undefined);
  response.writeHead(contents ? 200 : 404, { "content-type": type });
  response.end(contents);
}

/** Starts the server, and returns it with the address of the example page. */
export async function serve() {
  const server = createServer(respond);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, exampleUrl: `http://127.0.0.1:${server.address().port}/example/index.html` };
}

export const queries = await readFile(new URL("../../../testdata/queries.txt", import.meta.url), "utf8");

/** Answers the shared queries in the example page. */
export function answersIn(page) {
  return page.evaluate(async (queries) => {
    const { Pack } = await import("/dist/index.js");
    const { answers } = await import("/test/answers.js");
    const tags = { game: ["fr", "en", "ja"], oddities: ["fr", "en"] };
    return answers(queries, (name) => Pack.load(`../packs/${name}`, ...tags[name]));
  }, queries);
}
