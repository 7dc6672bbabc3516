// A page as foxpaw reads it, and the requests that act on it. All are plain objects.

export type {
  ActRequest,
  ActResult,
  Control,
  FrameState,
  Operation,
  Refusal,
  Region,
  SelectOption,
  Snapshot,
} from "../generated/data.ts";

/** Firefox's `browser`, or a stand-in that carries all page access. */
export interface ScriptingApi {
  scripting: { executeScript(injection: never): Promise<unknown> };
  tabs?: object;
  tabGroups?: object;
}
