import type * as bindings from "../../model/generated/core.js";
import { core } from "../core.ts";

/** The bundle of `foxpaw/model` has the larger module in the place of `foxpaw`'s. */
export const modelCore = core as unknown as () => typeof bindings;
