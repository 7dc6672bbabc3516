// An agent's run of a goal.

import type { Downloader, PlanInput, RunResult, Snapshot } from "foxpaw";
import type { Errand, Outcome, Task } from "../../generated/data.ts";
import { exportRows, json, messageOf, type Press, targetOf } from "../base/core.ts";
import { settings } from "../base/settings.ts";
import { Logbook } from "../history/store.ts";
import { boundsOf } from "../loans/bounds.ts";
import { exclusively, runBound } from "../runs/bound-run.ts";
import type { Call, Seat } from "./agent.ts";
import { approved, attachments } from "./approving.ts";
import { Files } from "./files.ts";
import { plannerOf } from "./planner.ts";
import { SentCall } from "./sent-calls.ts";
import { lastPage, read } from "./sight.ts";

export type TaskRequest = Omit<Task, "steps"> & Pick<Errand, "steps" | "secrets" | "model"> & { title?: string };

export type TaskResult = RunResult & Pick<Outcome, "delivery" | "tab" | "export"> & { metrics: Record<string, number> };

const TIMEOUT_S = 600;
/** What `foxpaw extract` calls the rows of its own `read` step. */
const EXTRACTED = "extracted";

const downloaderOf = (files: Files, { save }: Call): Downloader => ({
  fetch: (url) => files.at(url).then(save),
  expect: () => files.expect(),
  collect: () => files.collect().then(save),
});

/** The result of a task that did not get as far as its page. */
const unstarted = (message: string, status: RunResult["status"]): RunResult => ({
  ...{ goal: "", url: "", status, message, verified: false, delivery: "unsent" },
  ...{ writes: [], plan: [], ran: [], checks: [], steps: [], refusals: [], unmatched: [], chooser: "rule", totalMs: 0 },
});

const NO_METRICS = { steps: 0, approvals: 0, modelCalls: 0, tokensIn: 0, tokensOut: 0 };

export function heldBack(blockedReason: string): TaskResult {
  const { message: _, ...result } = unstarted("", "blocked");
  return { ...result, blockedReason, delivery: "unknown", metrics: NO_METRICS };
}

const hasRefs = (steps: unknown): boolean => /\{"ref":"\[?\d+:\d+\]?"\}/.test(JSON.stringify(steps) ?? "");

/** Another document has other controls under the same refs. */
async function checkRefs({ agent }: Call, seat: Seat | undefined): Promise<void> {
  const documents = ({ frames }: Snapshot): string => frames.map(({ documentId }) => documentId).join();
  if (!seat) throw new Error("a ref belongs to a page that is open: give its tab, and no url");
  if (documents(lastPage(agent, seat)) !== documents(await read(seat)))
    throw new Error("the tab has loaded another page since its last snapshot, so its refs are void: take a new one");
}

/** What makes two tasks the same, besides the page that they start on. */
export const taskOf = ({ goal, steps, files }: Pick<TaskRequest, "goal" | "steps" | "files">): unknown => [
  steps ?? goal,
  files?.map(({ name, base64 }) => [name, base64.length]) ?? [],
];

export const startOf = async ({ agent }: Call, { url, tab }: TaskRequest): Promise<string | undefined> =>
  url ?? (tab === undefined ? undefined : (await browser.tabs.get((await agent.seat(tab)).tab)).url);

/**
 * It rejects only for bad arguments. An unfinished goal is a result. With `knownBy`, the page that it starts on, it is
 * held back if an equal task may have gone through.
 */
export async function runTask(
  given: Call,
  { goal = "", steps, url, tab, files, timeout = TIMEOUT_S, ...options }: TaskRequest,
  knownBy?: string,
): Promise<TaskResult> {
  const deadline = AbortSignal.timeout(timeout * 1000);
  const call = { ...given, signal: AbortSignal.any([given.signal, deadline]) };
  const { agent, signal, report } = call;
  if (url !== undefined) targetOf(url);
  let seat: Seat | undefined = tab === undefined ? undefined : await agent.seat(tab);
  if (hasRefs(steps)) await checkRefs(call, url === undefined ? seat : undefined);
  let [approvals, hasStarted] = [0, false];
  const task = steps ? JSON.stringify(steps) : goal;
  const handover = url === undefined && seat ? agent.memory(seat.tab).handover : undefined;
  const resume = handover?.goal === task ? handover.resume : undefined;
  const sent = resume
    ? handover?.sent
    : knownBy === undefined
      ? undefined
      : new SentCall(given, knownBy, taskOf({ goal, steps, files }));
  const objection = options.again || resume ? undefined : await sent?.objection();
  if (objection) return heldBack(objection);

  async function approve(tabId: number, press: Press, drafts: string[]): Promise<boolean> {
    const isApproved = await approved(call, tabId, press, drafts).finally(() => approvals++);
    if (isApproved) await sent?.begin();
    return isApproved;
  }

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
        planner: options.model && plannerOf(call, own.tab, options.model),
        downloader: options.saves ? downloaderOf(caught, call) : undefined,
        resume,
        approve: (press, drafts) => approve(own.tab, press, drafts),
        onStep: ({ step, operation }) => report(`Step ${step}: ${operation}`),
      });
    const result = await exclusively(own.tab, () => {
      hasStarted = true;
      return run().finally(() => caught.end().catch(() => undefined));
    });
    memory.proven = result.verified
      ? { url: start, steps: hasRefs(steps) ? undefined : steps, result: { ...result, data: [] } }
      : undefined;
    memory.handover = result.resume && { goal: task, resume: result.resume, sent };
    return result;
  };

  const { resume: _, ...result } = await pursue().catch(
    (error): RunResult => ({
      ...unstarted(messageOf(error), signal.aborted ? "stopped" : "error"),
      ...(hasStarted && { delivery: "unknown" }),
    }),
  );
  await sent?.end(result.verified && result.delivery === "unknown" ? "sent" : (result.delivery ?? "unknown"));
  if (hasStarted && !settings.throwaway) {
    const kept = await agent.mask.apply({ ...result, data: [] });
    await new Logbook({
      title: options.title ?? (steps ? (kept.plan ?? []).slice(0, 3).join("; ") : kept.goal),
      by: agent.name,
    }).add(kept);
  }
  const late = deadline.aborted && !result.verified ? { message: `it took longer than ${timeout} s` } : {};
  const { calls: modelCalls = 0, promptTokens: tokensIn = 0, replyTokens: tokensOut = 0 } = result.model ?? {};
  const metrics = { steps: result.steps.length, approvals, modelCalls, tokensIn, tokensOut };
  const last = result.data?.at(-1);
  const isOwn = result.verified || (last?.name === EXTRACTED && !last.complete);
  const table = options.export && isOwn ? result.data?.pop() : undefined;
  const exported = table &&
    options.export && { export: exportRows(json(await agent.mask.apply(table)), options.export) };
  return { delivery: "unknown", ...result, ...late, ...exported, ...(seat && { tab: seat.tab }), metrics };
}
