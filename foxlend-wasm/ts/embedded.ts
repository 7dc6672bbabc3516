// Bundled into each npm package: starts its embedded wasm on first use, synchronously.
//
// Base64 spreads each byte over two characters, which costs gzip a third. So each common byte is one character, and
// each rare one is a space or a "!" and one character.

/** `bytes[code]` is the byte for a character, `bytes[128 + code]` for it after a space, and `256 +` after a "!". */
export interface Packed {
  size: number;
  bytes: number[];
  text: string;
}

interface Bindings {
  initSync(options: { module: WebAssembly.Module }): unknown;
}

export function unpack({ size, bytes, text }: Packed): Uint8Array<ArrayBuffer> {
  const [table, codes, wasm] = [new Uint8Array(bytes), new TextEncoder().encode(text), new Uint8Array(size)];
  for (let from = 0, to = 0; to < size; to++) {
    const code = codes[from++] as number;
    wasm[to] = table[code > 33 ? code : (code - 31) * 128 + (codes[from++] as number)] as number;
  }
  return wasm;
}

type Wasm = Uint8Array<ArrayBuffer> | WebAssembly.Module;

export function compile(wasm: Wasm): WebAssembly.Module {
  try {
    return wasm instanceof Uint8Array ? new WebAssembly.Module(wasm) : wasm;
  } catch (cause) {
    throw new Error(
      "WebAssembly is blocked: add 'wasm-unsafe-eval' to script-src in the manifest's content_security_policy",
      { cause },
    );
  }
}

export function embedded<Module extends Bindings>(bindings: Module, wasm: () => Wasm): () => Module {
  let started = false;
  return () => {
    if (!started) bindings.initSync({ module: compile(wasm()) });
    started = true;
    return bindings;
  };
}
