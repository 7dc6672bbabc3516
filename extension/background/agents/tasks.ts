// An agent's run of a goal.

import type { Downloader, PlanInput, RunResult } from "foxpaw";
import type { Errand, Outcome, Task } from "../../generated/data.ts";
import { exportRows, json, messageOf, targetOf } from "../base/core.ts";
import { boundsOf } from "../loans/bounds.ts";
import { exclusively, runBound } from "../runs/bound-run.ts";
import type { Call, Seat } from "./agent.ts";
import { approved, attachments } from "./approving.ts";
import { Files } from "./files.ts";

export type TaskRequest = Omit<Task, "steps"> & Pick<Errand, "steps" | "secrets">;

export type TaskResult = RunResult & Pick<Outcome, "delivery" | "tab" | "export"> & { metrics: Record<string, number> };

const TIMEOUT_S = 600;

const downloaderOf = (files: Files, { save }: Call): Downloader => ({
  fetch: (url) => files.at(url).then(save),
  expect: () => files.expect(),
  collect: () => files.collect().then(save),
});

/** The result of a task that did not get as far as its page. */
const unstarted = (message: string, status: RunResult["status"]): RunResult => ({
  ...{ goal: "", url: "", status, message, verified: false, delivery: "unsent" },
  ...{ writes: [], plan: [], checks: [], steps: [], refusals: [], unmatched: [], chooser: "rule", totalMs: 0 },
});

/** It rejects only for bad arguments. An unfinished goal is a result. */
export async function runTask(
  given: Call,
  { goal = "", steps, url, tab, files, timeout = TIMEOUT_S, ...options }: TaskRequest,
): Promise<TaskResult> {
  const deadline = AbortSignal.timeout(timeout * 1000);
  const call = { ...given, signal: AbortSignal.any([given.signal, deadline]) };
  const { agent, signal, report } = call;
  if (url !== undefined) targetOf(url);
  let seat: Seat | undefined = tab === undefined ? undefined : await agent.seat(tab);
  let approvals = 0;
  const task = steps ? JSON.stringify(steps) : goal;

  const pursue = async (): Promise<RunResult> => {
    const own = url === undefined ? seat : await agent.open(url, signal, seat);
    if (!own) throw new Error("give a url or a tab");
    seat = own;
    const memory = agent.memory(own.tab);
    const start = url ?? (await browser.tabs.get(own.tab)).url ?? "";
    const caught = new Files(call, own);
    const run = (): Promise<RunResult> =>
      runBound(own.tab, (steps as PlanInput | undefined) ?? goal, {
        locale: options.locale,
        allowHosts: options.allowHosts,
        secrets: options.secrets,
        files: attachments(files),
        boundsOf,
        by: agent.name,
        signal,
        approveAll: true,
        approvePlan: true,
        downloader: options.saves ? downloaderOf(caught, call) : undefined,
        resume: url === undefined && memory.handover?.goal === task ? memory.handover.resume : undefined,
        approve: (press) => approved(call, own.tab, press).finally(() => approvals++),
        onStep: ({ step, operation }) => report(`Step ${step}: ${operation}`),
      });
    const result = await exclusively(own.tab, () => run().finally(() => caught.end()));
    memory.proven = result.verified ? { url: start, steps, result: { ...result, data: [] } } : undefined;
    memory.handover = result.resume && { goal: task, resume: result.resume };
    return result;
  };

  const { resume: _, ...result } = await pursue().catch((error) =>
    unstarted(messageOf(error), signal.aborted ? "stopped" : "error"),
  );
  const late = deadline.aborted && !result.verified ? { message: `it took longer than ${timeout} s` } : {};
  const metrics = { steps: result.steps.length, approvals, modelCalls: 0, tokensIn: 0, tokensOut: 0 };
  const table = options.export && result.verified ? result.data?.pop() : undefined;
  const exported = table &&
    options.export && { export: exportRows(json(await agent.mask.apply(table)), options.export) };
  return { delivery: "unknown", ...result, ...late, ...exported, ...(seat && { tab: seat.tab }), metrics };
}
