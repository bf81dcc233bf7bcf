// Compiles the C library and bindings/unpack to WebAssembly, and the TypeScript around them, into dist/.
//
// It needs `npm ci` in this folder, and a Rust of 1.89 or later that has the target:
// `rustup target add wasm32-unknown-unknown`, or another compiler in $WASM_RUSTC.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import process from "node:process";

const TARGET = "wasm32-unknown-unknown";
const BUILD = "../../target/wasm";

process.chdir(import.meta.dirname);
if (process.env.WASM_RUSTC) {
  process.env.RUSTC = process.env.WASM_RUSTC;
}

/** Compiles a crate, and returns the path of its module. */
function compile(crate) {
  const library = ["-p", crate, "--crate-type", "cdylib", "--profile", "wasm"];
  const target = ["--target", TARGET, "--target-dir", BUILD];
  execFileSync("cargo", ["rustc", "-q", "--locked", ...library, ...target], { stdio: "inherit" });
  return `${BUILD}/${TARGET}/wasm/${crate.replace("-", "_")}.wasm`;
}

const reader = compile("lorepack-c");
const unpacker = compile("lorepack-unpack");

rmSync("dist", { recursive: true, force: true });
// On Windows, `tsc` is a batch file, which only a shell can start.
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
copyFileSync(reader, "dist/lorepack.wasm");
copyFileSync(unpacker, "dist/lorepack-unpack.wasm");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(`../../${licence}`, `dist/${licence}`);
}
