// An agent's run of a goal.

import type { Attachment, PlanInput, RunResult } from "foxpaw";
import { messageOf, type Press, targetOf } from "../core.ts";
import { boundsOf } from "../loan-bounds.ts";
import { ask } from "../questions.ts";
import { exclusively, runBound } from "../runs.ts";
import { settings } from "../settings.ts";
import type { Call, Seat } from "./agent.ts";

export interface Upload {
  name: string;
  type?: string;
  base64: string;
}

export interface TaskRequest {
  goal?: string;
  steps?: PlanInput;
  url?: string;
  tab?: number;
  locale?: string;
  allowHosts?: string[];
  files?: Upload[];
  secrets?: Record<string, string>;
  /** In seconds. */
  timeout?: number;
}

export type TaskResult = RunResult & { tab?: number; metrics: Record<string, number> };

const TIMEOUT_S = 600;

export const attachments = (files: Upload[] = []): Attachment[] =>
  files.map(({ base64, ...file }) => ({ ...file, data: Uint8Array.fromBase64(base64) }));

export async function approved({ agent, signal, report }: Call, tabId: number, press: Press): Promise<boolean> {
  if (!settings.throwaway) report("Waiting for the user to approve a press");
  return Boolean(await ask({ kind: "press", url: press.url, press, tabId, by: agent.name }, signal));
}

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
    const run = (): Promise<RunResult> =>
      runBound(own.tab, steps ?? goal, {
        locale: options.locale,
        allowHosts: options.allowHosts,
        secrets: options.secrets,
        files: attachments(files),
        boundsOf,
        by: agent.name,
        signal,
        approveAll: true,
        resume: url === undefined && memory.handover?.goal === task ? memory.handover.resume : undefined,
        approve: (press) => approved(call, own.tab, press).finally(() => approvals++),
        onStep: ({ step, operation }) => report(`Step ${step}: ${operation}`),
      });
    const result = await exclusively(own.tab, run);
    memory.handover = result.resume && { goal: task, resume: result.resume };
    return result;
  };

  const { resume: _, ...result } = await pursue().catch((error) =>
    unstarted(messageOf(error), signal.aborted ? "stopped" : "error"),
  );
  const late = deadline.aborted && !result.verified ? { message: `it took longer than ${timeout} s` } : {};
  const metrics = { steps: result.steps.length, approvals, modelCalls: 0, tokensIn: 0, tokensOut: 0 };
  return { ...result, ...late, ...(seat && { tab: seat.tab }), metrics };
}
