// Gets the WebAssembly module and a pack's files, from a server or, in Node, from the disk.

import { PackError } from "./error.js";

export type WasmSource = WebAssembly.Module | BufferSource | URL | string;

let source: WasmSource | undefined;
let compiling: Promise<WebAssembly.Module> | undefined;

/** Says where `lorepack.wasm` is, for a bundler or a host that does not keep it beside this package's scripts. */
export function setWasm(wasm: WasmSource): void {
  [source, compiling] = [wasm, undefined];
}

export function wasmModule(): Promise<WebAssembly.Module> {
  compiling ??= compile(source ?? new URL("lorepack.wasm", import.meta.url)).catch((error: unknown) => {
    // The network may be back by the next attempt.
    compiling = undefined;
    throw error;
  });
  return compiling;
}

async function compile(wasm: WasmSource): Promise<WebAssembly.Module> {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (typeof wasm !== "string" && !(wasm instanceof URL)) return WebAssembly.compile(wasm);
  return WebAssembly.compile(await read(located(wasm), "; if a bundler has moved it, give its address to `setWasm`"));
}

/** Bundlers would try to follow an `import` of Node's modules. */
function node(): NodeJS.Process | undefined {
  const { process } = globalThis as { process?: NodeJS.Process };
  return process && "getBuiltinModule" in process ? process : undefined;
}

/** A string is an address, or in Node a path. */
export function located(place: URL | string): URL {
  if (place instanceof URL) return place;
  const isUrl = /^[a-z][a-z\d+.-]+:/i.test(place);
  const asPath = isUrl ? undefined : node()?.getBuiltinModule("node:url").pathToFileURL(place);
  return asPath ?? new URL(new Request(place).url);
}

export async function read(url: URL, advice = "", cache: RequestCache = "default"): Promise<BufferSource> {
  try {
    const files = url.protocol === "file:" ? node()?.getBuiltinModule("node:fs/promises") : undefined;
    if (files) return await files.readFile(url);
    const response = await fetch(url, { cache });
    if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
    const bytes = await response.arrayBuffer();
    // Many servers answer with the site's first page when they lack a file.
    if (new Uint8Array(bytes)[0] === "<".charCodeAt(0)) throw new Error("the server answered with a web page");
    return bytes;
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new PackError("Io", `cannot read ${url.pathname}: ${reason}${advice}`, { cause });
  }
}
