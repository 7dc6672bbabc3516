// Reading a tab and acting on it, a step at a time, for callers who decide for themselves.

import { core, isoDay, json } from "./core.ts";
import { driveOrThrow } from "./job.ts";
import type { ActRequest, ActResult, Control, ScriptingApi, Snapshot } from "./page-data.ts";
import type { Attachment } from "./run-data.ts";
import { Tab } from "./tab.ts";

const SNAPSHOT_TEXT = 6000;

/** Reads a tab: its text, and every control that a person could use. `maxText` is 6,000 characters by default. */
export async function snapshot(
  tabId: number,
  browser?: ScriptingApi,
  options?: { maxText?: number },
): Promise<Snapshot> {
  return JSON.parse(core().snapshot(await new Tab(tabId, browser).reports(options?.maxText ?? SNAPSHOT_TEXT, true)));
}

/** Acts on a control, unless the page has changed under it since `page` was read. */
export async function act(
  tabId: number,
  control: Control,
  request: ActRequest,
  page: Snapshot,
  browser?: ScriptingApi,
  files?: readonly Attachment[],
): Promise<ActResult> {
  const tab = new Tab(tabId, browser, files);
  const job = core().Job.act(
    json(control),
    json(request),
    json({ ...page, text: "", regions: [], controls: [control] }),
    isoDay(),
  );
  return driveOrThrow(job, (effect) => tab.answer(effect, 0));
}

/**
 * Waits until the page is calm, and gives the time spent. It never rejects. With `workMs`, it first waits that long at
 * most for the requests and timers that the last `act` has started.
 */
export async function settle(
  tabId: number,
  options: { frameId?: number; listFor?: number; workMs?: number } = {},
  browser?: ScriptingApi,
): Promise<number> {
  const start = performance.now();
  try {
    const [tab, { frameId = 0, listFor, workMs = 0 }] = [new Tab(tabId, browser), options];
    while (performance.now() - start < workMs && (await tab.isBusy(frameId)));
    await tab.settle(frameId, listFor);
  } catch {
    // A page that has gone is as calm as it will get.
  }
  return Math.round(performance.now() - start);
}
