// The extension's Rust side. Await `ready` before calling it.

import start from "../../generated/core.js";

export * from "../../generated/core.js";

export const ready: Promise<unknown> = start({ module_or_path: browser.runtime.getURL("core.wasm") });

/** JSON for Rust, whose strings cannot hold half a surrogate pair. */
export const json = (value: unknown): string =>
  JSON.stringify(value, (_, part) => (typeof part === "string" ? part.toWellFormed() : part));

export const messageOf = (error: unknown): string => String((error as Error | undefined)?.message ?? error);

/** What the user's clock shows, as `YYYY-MM-DDTHH:MM`. */
export const localTime = (): string => Temporal.Now.plainDateTimeISO().toString({ smallestUnit: "minute" });
