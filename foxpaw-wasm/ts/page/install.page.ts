// The page script. It reports facts and dispatches events; every decision is the core's.

import { follow } from "./gestures.ts";
import { go, perform, watch } from "./perform.ts";
import type { Call, Response } from "./protocol.ts";
import { nodes } from "./registry.ts";
import { read } from "./report.ts";
import { settle } from "./settle.ts";
import { after, hurryPage, nextAlarm, ring } from "./timers.ts";

/** How long deferred scripts and modules get to run, once the document has been parsed. */
const SCRIPTS_MS = 3000;

/** Those run while `readyState` is already "interactive", just before `DOMContentLoaded`. */
function scriptsRun(): Promise<unknown> | undefined {
  if (document.readyState === "complete") return undefined;
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (document.readyState === "interactive" && navigation?.domContentLoadedEventStart !== 0) return undefined;
  return new Promise((resolve) => {
    document.addEventListener("DOMContentLoaded", () => after(0, () => resolve(0)), { once: true });
    if (document.readyState === "interactive") setTimeout(resolve, SCRIPTS_MS);
  });
}

async function answer(call: Call): Promise<Response> {
  if (call.op === "alarm") return { alarm: await nextAlarm() };
  if (call.op === "ring") return ring().then(() => ({}));
  if (call.op !== "follow") hurryPage();
  await scriptsRun();
  if (call.op === "go") return go(call.url);
  if (call.op === "follow") return follow(call.terms);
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
