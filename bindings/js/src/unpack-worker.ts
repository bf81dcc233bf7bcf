// The script of the worker that unpacks a bundle. After an error here, the page unpacks it itself.

import { unpack, type UnpackRequest } from "./unpack.js";

async function answer(request: UnpackRequest): Promise<void> {
  const unpacked = await unpack(request);
  const transfer = unpacked.files.map((file) => file.bytes);
  postMessage(unpacked, { transfer });
}

addEventListener("message", (event: MessageEvent<UnpackRequest>) => {
  // A rejected promise would not reach the page, which would wait for ever.
  answer(event.data).catch(reportError);
});

addEventListener("messageerror", () => {
  throw new Error("this browser cannot send a WebAssembly module to a worker");
});
