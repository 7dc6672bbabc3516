import * as bindings from "../../generated/core.js";
import wasm from "../../generated/core_bg.wasm?packed";
import { embedded } from "../embedded.ts";

/** The Rust side, started on first use. */
export const core: () => typeof bindings = embedded(bindings, wasm);
