// foxpaw's wasm repeats itself over longer distances than gzip can see, so it is embedded as Zstandard, in base64.
// Firefox decompresses only asynchronously, and a decoder in JavaScript takes about three times as long as Zstandard's own.

import { compile } from "../../foxlend-wasm/ts/embedded.ts";

interface Decoder {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  ZSTD_decompress(to: number, room: number, from: number, size: number): number;
}

const bytesOf = (base64: string): Uint8Array =>
  Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

export function inflate(decoder: Uint8Array<ArrayBuffer>, base64: string, size: number): Uint8Array<ArrayBuffer> {
  const imports = { env: { emscripten_notify_memory_growth: (): void => undefined } };
  const zstd = new WebAssembly.Instance(compile(decoder), imports).exports as unknown as Decoder;
  const packed = bytesOf(base64);
  const [from, to] = [zstd.malloc(packed.length), zstd.malloc(size)];
  new Uint8Array(zstd.memory.buffer).set(packed, from);
  return new Uint8Array(zstd.memory.buffer, to, zstd.ZSTD_decompress(to, size, from, packed.length));
}
