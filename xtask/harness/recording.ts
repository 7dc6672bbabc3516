// Records what Firefox answered to each of a run's actions, for `foxpaw-core/tests/replay.rs` to decide on again.

import { mkdirSync, writeFileSync } from "node:fs";
import type { PlanInput, RunResult } from "foxpaw";
import type { Call, Response } from "../../foxpaw-wasm/ts/page/protocol.ts";
import type { Pages } from "./pages.ts";

const FOLDER = "foxpaw-core/tests/recordings";

/** An action, what came of it, and the page once that had settled. The first scene has no action. */
interface Scene {
  action?: unknown;
  results: unknown[];
  activity: Record<string, unknown[]>;
  report?: unknown;
}

function scenesOf(calls: [Call, Response, string][]): Scene[] {
  const scenes: Scene[] = [{ results: [], activity: {} }];
  for (const [call, { results = [], activity, report }, documentId] of calls) {
    if (call.op === "go") scenes.push({ action: call.url, results, activity: {} });
    if (call.op === "perform") {
      const action = call.batch.actions.map(({ node, request }) => [node, request.op, request.value ?? null]);
      scenes.push({ action, results, activity: {} });
    }
    const scene = scenes.at(-1) as Scene;
    for (const [name, list] of Object.entries(activity ?? {}))
      if (Array.isArray(list) && list.length > 0) scene.activity[name] = [...(scene.activity[name] ?? []), ...list];
    if (report) scene.report = { ...JSON.parse(report.body), frame: { ...report.frame, loading: false, documentId } };
  }
  return scenes;
}

/** Runs a goal. With `RECORD` set, it also writes the recording of that name. */
export const recorded: typeof record = (pages, name, goal) =>
  process.env.RECORD ? record(pages, name, goal) : pages.run(goal);

export async function record(pages: Pages, name: string, goal: string | PlanInput): Promise<RunResult> {
  const { result, calls } = await pages.call(
    async ({ browser, foxpaw }, tab, goal) => {
      const calls: [Call, Response, string][] = [];
      const executeScript = async (injection: { args: [Call] }): Promise<unknown> => {
        const frames = await browser.scripting.executeScript(injection as never);
        const [top] = frames as { result?: Response; documentId?: string }[];
        calls.push([injection.args[0], top?.result ?? {}, top?.documentId ?? ""]);
        return frames;
      };
      const result = await foxpaw.runTask(tab, goal, { browser: { scripting: { executeScript }, tabs: browser.tabs } });
      return { result, calls };
    },
    pages.tab,
    goal,
  );
  const lines = scenesOf(calls).map((scene) =>
    JSON.stringify(scene, (key, value) => (/^(guard|key|row)$/.test(key) ? undefined : value)),
  );
  const text = [JSON.stringify(goal), ...lines].join("\n").replaceAll(pages.origin, "http://app.test");
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(`${FOLDER}/${name.toLowerCase().replace(/\W+/g, "-")}.jsonl`, `${text}\n`);
  return result;
}
