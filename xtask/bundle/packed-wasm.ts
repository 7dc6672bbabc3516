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

/** A module whose default export calls `name` of the file at `path`. */
const calling = (name: string, path: string, argument: unknown): OnLoadResult => ({
  contents: `import { ${name} } from ${JSON.stringify(resolve(path))}; export default () => ${name}(${JSON.stringify(argument)});`,
  resolveDir: ".",
});

export const packedWasm: Plugin = {
  name: "packed-wasm",
  setup(bundler) {
    bundler.onLoad({ filter: /\.wasm$/ }, ({ path, suffix }) =>
      suffix === "?zstd"
        ? calling("inflate", "foxpaw-wasm/ts/inflate.ts", deflate(readFileSync(path)))
        : calling("unpack", "foxlend-wasm/ts/embedded.ts", pack(readFileSync(path))),
    );
  },
};

/** Has a package read its wasm from the add-on's file `name`. */
export const wasmAsFile = (name: string): Plugin => ({
  name: "wasm-as-file",
  setup: (bundler) => bundler.onLoad({ filter: /\.wasm$/ }, () => calling("wasmFile", "extension/wasm-file.ts", name)),
});
