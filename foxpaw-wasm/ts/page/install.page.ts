// The page script. It reports facts and dispatches events; every decision is the core's.

import { perform, watch } from "./perform.ts";
import type { Call, Response } from "./protocol.ts";
import { nodes } from "./registry.ts";
import { read } from "./report.ts";
import { settle } from "./settle.ts";

async function answer(call: Call): Promise<Response> {
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
  }
  if (call.op === "read") return { report: read(call.textLimit) };
  if (call.op === "settle") return settle(call.listFor);
  const response = await (call.op === "perform" ? perform(call.batch, call.files) : watch(call.ms));
  const isWorthReading = call.op === "watch" ? !response.gone : !response.leaving;
  return { ...response, report: call.textLimit > 0 && isWorthReading ? read(call.textLimit) : undefined };
}

export default function install(call: Call): Promise<Response> {
  window.__foxpaw ??= { nodes, call: answer };
  return window.__foxpaw.call(call);
}
