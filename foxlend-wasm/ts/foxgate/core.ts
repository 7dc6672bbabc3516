import { embedded } from "../embedded.ts";
import * as bindings from "../../gate/generated/core.js";
import wasm from "../../gate/generated/core_bg.wasm?packed";

/** The Rust side, started on first use. */
export const core: () => typeof bindings = embedded(bindings, wasm);
