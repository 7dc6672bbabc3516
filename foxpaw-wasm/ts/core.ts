import { embedded } from "../../foxlend-wasm/ts/embedded.ts";
import * as bindings from "../generated/core.js";
import wasm from "../generated/core_bg.wasm?zstd";

/** The Rust side, started on first use. */
export const core: () => typeof bindings = embedded(bindings, wasm);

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
