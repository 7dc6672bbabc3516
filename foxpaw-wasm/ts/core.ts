import { decompress } from "fzstd";
import { embedded } from "../../foxlend-wasm/ts/embedded.ts";
import * as bindings from "../generated/core.js";
import wasm from "../generated/core_bg.wasm?zstd";

/** This module repeats itself over longer distances than gzip can see, so it is embedded as Zstandard. */
function inflated(): Uint8Array<ArrayBuffer> {
  const text = atob(wasm);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return decompress(bytes) as Uint8Array<ArrayBuffer>;
}

/** The Rust side, started on first use. */
export const core: () => typeof bindings = embedded(bindings, inflated);

/** JSON for Rust, whose strings cannot hold half a surrogate pair. */
export function json(value: unknown): string {
  const text = JSON.stringify(value) ?? "null";
  return text.includes("\\ud")
    ? JSON.stringify(value, (_, part) => (typeof part === "string" ? part.toWellFormed() : part))
    : text;
}

/** The local day of a moment, as `YYYY-MM-DD`. */
export function isoDay(moment: Date = new Date()): string {
  return `${moment.getFullYear()}-${moment.getMonth() + 1}-${moment.getDate()}`;
}
