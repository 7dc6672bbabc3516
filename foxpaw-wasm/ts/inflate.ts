import { decompress } from "fzstd";

/** This module repeats itself over longer distances than gzip can see, so it is embedded as Zstandard, in base64. */
export function inflate(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return decompress(bytes) as Uint8Array<ArrayBuffer>;
}
