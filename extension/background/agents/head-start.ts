// What a throwaway Firefox starts before all else, as a command is waiting for it. It goes on in other threads while
// this page reads the lender's wasm.

import { compileAhead } from "../../wasm-file.ts";
import { ready } from "../base/core.ts";
import { settings } from "../base/settings.ts";

let early = settings.throwaway ? browser.runtime.connectNative(settings.throwaway) : undefined;
if (early) ready.then(() => compileAhead("foxpaw.wasm"));

/** A port to the native host, which says nothing until it has been greeted. */
export function openPort(): browser.runtime.Port {
  const port = early ?? browser.runtime.connectNative(settings.throwaway ?? "foxpaw");
  early = undefined;
  return port;
}
