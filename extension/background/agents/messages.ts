// The bridge's messages, whose types are made from `extension/bridge`, as the handlers here must fit them.

import type { Answer, Call as Request } from "../../generated/data.ts";
import type { Call } from "./agent.ts";

type Method = Request["method"];
type Params<Name extends Method> = Extract<Request, { method: Name }>["params"];
type Result<Name extends Method> = Extract<Answer, { method: Name }>["result"];

export type Handlers<Names extends Method = Method> = {
  [Name in Names]: (call: Call, params: Params<Name>) => Promise<Result<Name>>;
};

export type ShellMethod =
  "loans" | "recipe" | "revoke" | "run" | "preview" | "sheet" | "preview_sheet" | "job" | "write_job";
export type ToolMethod = Exclude<Method, ShellMethod>;
