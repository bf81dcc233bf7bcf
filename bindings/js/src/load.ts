// Gets the WebAssembly modules and a pack's files, from a server or, in Node, from the disk.

import { PackError } from "./error.js";

export type WasmSource = WebAssembly.Module | BufferSource | URL | string;

/** One of the package's WebAssembly modules. It is compiled at first use, and shared by all packs. */
class WasmFile {
  private source: WasmSource | undefined;
  private compiling: Promise<WebAssembly.Module> | undefined;

  constructor(
    /** This is a function because a bundler can leave `import.meta.url` unusable. */
    private readonly defaultUrl: () => URL,
    /** The name of the public function that sets its source. */
    private readonly setter: string,
  ) {}

  setSource(source: WasmSource): void {
    this.source = source;
    this.compiling = undefined;
  }

  module(): Promise<WebAssembly.Module> {
    this.compiling ??= this.compile().catch((error: unknown) => {
      // A failure is not cached, because the network may be back by the next attempt.
      this.compiling = undefined;
      throw error;
    });
    return this.compiling;
  }

  private async compile(): Promise<WebAssembly.Module> {
    const wasm = this.source ?? this.defaultUrl();
    if (wasm instanceof WebAssembly.Module) return wasm;
    if (typeof wasm === "string" || wasm instanceof URL) {
      const bytes = await read(toUrl(wasm), `; if a bundler has moved it, give its address to \`${this.setter}\``);
      return WebAssembly.compile(bytes);
    }
    return WebAssembly.compile(wasm);
  }
}

export const readerWasm = new WasmFile(() => new URL("lorepack.wasm", import.meta.url), "setWasm");
export const unpackWasm = new WasmFile(() => new URL("lorepack-unpack.wasm", import.meta.url), "setUnpackWasm");

/**
 * Sets where `lorepack.wasm` comes from. Call it if a bundler or a host does not keep that file
 * beside this package's scripts.
 */
export function setWasm(wasm: WasmSource): void {
  readerWasm.setSource(wasm);
}

/** Works like `setWasm` for `lorepack-unpack.wasm`, which only bundles need. */
export function setUnpackWasm(wasm: WasmSource): void {
  unpackWasm.setSource(wasm);
}

/**
 * Returns Node's `process`, or `undefined` in a browser. Node's modules are loaded through it,
 * because a bundler would try to follow an `import` of them.
 */
function nodeProcess(): NodeJS.Process | undefined {
  const { process } = globalThis as { process?: NodeJS.Process };
  if (process && "getBuiltinModule" in process) return process;
  return undefined;
}

/**
 * Makes an absolute URL. A string without a scheme is a path in Node, and a relative URL elsewhere.
 */
export function toUrl(location: URL | string): URL {
  if (location instanceof URL) return location;
  // A scheme needs two characters here, so that a Windows drive is not taken for one.
  const hasScheme = /^[a-z][a-z\d+.-]+:/i.test(location);
  const node = nodeProcess();
  if (node && !hasScheme) return node.getBuiltinModule("node:url").pathToFileURL(location);
  // A request resolves a relative URL as `fetch` would, in a page or in a worker.
  const request = new Request(location);
  return new URL(request.url);
}

/** Reads a whole file. If that fails, `advice` is appended to the error's message. */
export async function read(url: URL, advice = "", cache: RequestCache = "default"): Promise<BufferSource> {
  try {
    const node = nodeProcess();
    if (node && url.protocol === "file:") {
      return await node.getBuiltinModule("node:fs/promises").readFile(url);
    }
    return await download(url, cache);
  } catch (cause) {
    throw unreadable(url, cause, advice);
  }
}

async function download(url: URL, cache: RequestCache): Promise<ArrayBuffer> {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
  const bytes = await response.arrayBuffer();
  // Many servers answer with the site's home page when they lack a file.
  const firstByte = new Uint8Array(bytes)[0];
  if (firstByte === "<".charCodeAt(0)) throw new Error("the server answered with a web page");
  return bytes;
}

/** What servers answer when they lack a file. Object stores say 403 unless they may be listed. */
const ABSENT_STATUSES = [403, 404, 410];

/** Returns whether a file is there, without downloading it. */
export async function exists(url: URL, cache: RequestCache): Promise<boolean> {
  const node = nodeProcess();
  if (node && url.protocol === "file:") return node.getBuiltinModule("node:fs").existsSync(url);
  try {
    const response = await fetch(url, { method: "HEAD", cache });
    if (ABSENT_STATUSES.includes(response.status)) return false;
    if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
    // As in `download`, a web page stands for a missing file.
    const type = response.headers.get("content-type") ?? "";
    return !type.startsWith("text/html");
  } catch (cause) {
    throw unreadable(url, cause, "");
  }
}

function unreadable(url: URL, cause: unknown, advice: string): PackError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new PackError("Io", `cannot read ${url.pathname}: ${reason}${advice}`, { cause });
}
