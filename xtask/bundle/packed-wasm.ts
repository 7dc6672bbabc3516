// Turns an imported wasm file into the text that `foxlend-wasm/ts/embedded.ts` reads, or, with `?zstd` after
// its name, into Zstandard as base64. The add-ons have it as a file.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { constants, zstdCompressSync } from "node:zlib";
import type { OnLoadResult, Plugin } from "esbuild";
import type { Packed } from "../../foxlend-wasm/ts/embedded.ts";

/** The characters that no kind of string literal has to escape. */
const LETTERS = Array.from({ length: 93 }, (_, at) => String.fromCharCode(34 + at)).filter(
  (letter) => !`"'$\\\``.includes(letter),
);

function pack(wasm: Uint8Array): Packed {
  const counts = new Array<number>(256).fill(0);
  for (const byte of wasm) counts[byte] = (counts[byte] ?? 0) + 1;
  const [bytes, spellings] = [new Array<number>(384).fill(0), new Array<string>(256)];
  for (const [rank, byte] of [...counts.keys()].sort((a, b) => (counts[b] ?? 0) - (counts[a] ?? 0)).entries()) {
    const [page, letter = ""] = [Math.floor(rank / LETTERS.length), LETTERS[rank % LETTERS.length]];
    bytes[page * 128 + letter.charCodeAt(0)] = byte;
    spellings[byte] = ["", " ", "!"][page] + letter;
  }
  return { size: wasm.length, bytes, text: Array.from(wasm, (byte) => spellings[byte]).join("") };
}

const deflate = (wasm: Uint8Array): string =>
  zstdCompressSync(wasm, { params: { [constants.ZSTD_c_compressionLevel]: 19 } }).toString("base64");

/** Zstandard's own decoder. Its package has it as base64, and can start it only asynchronously. */
const decoder = (): Uint8Array =>
  Buffer.from(/AGFzbQ[^"]*/.exec(readFileSync("node_modules/zstddec/dist/zstddec.mjs", "utf8"))?.[0] ?? "", "base64");

const HELPERS = {
  unpack: "foxlend-wasm/ts/embedded.ts",
  inflate: "foxpaw-wasm/ts/inflate.ts",
  wasmFile: "extension/wasm-file.ts",
};

/** A module whose default export gives `expression`, which may call the helpers that are named. */
function giving(expression: string, ...helpers: (keyof typeof HELPERS)[]): OnLoadResult {
  const imports = helpers.map((name) => `import { ${name} } from ${JSON.stringify(resolve(HELPERS[name]))};`);
  return { contents: `${imports.join("")} export default () => ${expression};`, resolveDir: "." };
}

const unpacking = (wasm: Uint8Array): string => `unpack(${JSON.stringify(pack(wasm))})`;

export const packedWasm: Plugin = {
  name: "packed-wasm",
  setup(bundler) {
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path, suffix }) => {
      const wasm = readFileSync(path);
      return suffix === "?zstd"
        ? giving(`inflate(${unpacking(decoder())}, "${deflate(wasm)}", ${wasm.length})`, "inflate", "unpack")
        : giving(unpacking(wasm), "unpack");
    });
  },
};

/** Has a package read its wasm from the add-on's file `name`. */
export const wasmAsFile = (name: string): Plugin => ({
  name: "wasm-as-file",
  setup(bundler) {
    bundler.onLoad({ filter: /\.wasm$/ }, () => giving(`wasmFile("${name}")`, "wasmFile"));
    // The add-on and its packages share one copy, which holds what has been compiled ahead.
    bundler.onResolve({ filter: /wasm-file\.ts$/ }, ({ path }) => ({ path, external: true }));
  },
});
