// Runs `lorepack-unpack.wasm`, whose source is in bindings/unpack, in whichever thread calls this.

import type { Pointer, Status } from "./abi.js";

export interface UnpackedFile {
  name: string;
  bytes: ArrayBuffer;
}

/** What came of unpacking. An error is plain data, because a thrown one loses its class between threads. */
export interface Unpacked {
  files: UnpackedFile[];
  error?: { status: Status; message: string };
}

/** The message that asks a worker to unpack a bundle. */
export interface UnpackRequest {
  module: WebAssembly.Module;
  bundle: Uint8Array;
}

interface Exports {
  memory: WebAssembly.Memory;
  lorepack_unpack?(len: number): void;
}

const INTERNAL: Status = 14;

/** Rebuilds a bundle's files. A WebAssembly memory never shrinks, so each call has an instance of its own. */
export async function unpack({ module, bundle }: UnpackRequest): Promise<Unpacked> {
  const unpacked: Unpacked = { files: [] };
  const decoder = new TextDecoder();

  function view(start: Pointer, len: number): Uint8Array {
    // WebAssembly passes pointers as signed numbers, and `>>> 0` makes them unsigned.
    return new Uint8Array(wasm.memory.buffer, start >>> 0, len);
  }

  const host = {
    read_bundle(into: Pointer): void {
      view(into, bundle.length).set(bundle);
    },
    on_file(name: Pointer, nameLen: number, bytes: Pointer, len: number): void {
      const copy = view(bytes, len).slice();
      unpacked.files.push({ name: decoder.decode(view(name, nameLen)), bytes: copy.buffer });
    },
    on_error(status: Status, message: Pointer, messageLen: number): void {
      unpacked.error = { status, message: decoder.decode(view(message, messageLen)) };
    },
  };
  const instance = await WebAssembly.instantiate(module, { host });
  const wasm = instance.exports as unknown as Exports;
  if (!wasm.lorepack_unpack) throw new Error("`setUnpackWasm` was given another module than lorepack-unpack.wasm");

  try {
    wasm.lorepack_unpack(bundle.length);
  } catch (error) {
    // Rust traps if it panics or runs out of memory.
    const message = `cannot unpack the bundle, perhaps for lack of memory: ${String(error)}`;
    unpacked.error = { status: INTERNAL, message };
  }
  return unpacked;
}
