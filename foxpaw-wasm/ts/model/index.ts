// `foxpaw/model`: all of `foxpaw`, and a model that plans where the rules give up. Import one of the two, not both.

export * from "../index.ts";
export * from "./endpoint.ts";
export * from "./run.ts";
