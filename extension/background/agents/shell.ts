// What the `foxpaw` commands do. They are bound like any agent, except that `loans` and `revoke` see every loan:
// they are the user's own, `foxpaw mcp` does not offer them, and neither opens anything.

import { type PlanInput, preview, type RunResult, settle, snapshot } from "foxpaw";
import type { Start } from "../../generated/data.ts";
import type { Entry, Reading, RowStatus, Terms } from "../core.ts";
import { beforeScope, boundsOf } from "../loan-bounds.ts";
import { lender, loanViews } from "../loans.ts";
import { SheetJob } from "../sheet-job.ts";
import { journalOf } from "../sheet-store.ts";
import type { Call, Seat } from "./agent.ts";
import { wipeAutofill } from "./autofill.ts";
import { requestLoan } from "./borrowing.ts";
import type { Handlers, ShellMethod } from "./messages.ts";
import { runTask, type TaskRequest, type TaskResult } from "./tasks.ts";
import { loanSummary } from "./tools.ts";

const TROUBLES_TOLD = 1000;

/** Runs a goal, and goes on after each thing that the user has done in the tab. */
async function patiently(call: Call, request: TaskRequest): Promise<TaskResult> {
  const result = await runTask(call, request);
  if (!result.needs || result.tab === undefined) return call.agent.mask.apply(result);
  call.report(`The page needs a person: ${result.needs}`);
  const { url: _, ...rest } = request;
  const isDealtWith = await call.agent.callPerson(await call.agent.seat(result.tab), result.url, result.needs);
  return isDealtWith ? patiently(call, { ...rest, tab: result.tab }) : call.agent.mask.apply(result);
}

/** Gives the tab to work in, if one has been opened; or the sign-in that failed. */
async function prepare(
  call: Call,
  { url, scope, minutes, reason, signIn, ...options }: Start,
): Promise<{ tab?: number; failed?: TaskResult }> {
  const loan =
    scope && (await requestLoan(call, { site: url, scope, ...(minutes && { minutes }), reason: reason ?? "" }));
  const place: { tab?: number } = loan?.tabId === undefined ? {} : { tab: loan.tabId };
  if (!signIn) return place;
  const given = place.tab === undefined ? undefined : await call.agent.seat(place.tab);
  const { tab, store } = await call.agent.open(signIn.url ?? url, call.signal, given);
  const result = await beforeScope(store, () => patiently(call, { ...options, tab, goal: signIn.goal }));
  return result.verified && result.tab !== undefined ? { tab: result.tab } : { failed: result };
}

async function enterSheet(call: Call, job: SheetJob, { tab }: Seat): Promise<string | undefined> {
  const { agent, signal, report } = call;
  const onRow = (line: number, status: RowStatus): void => report(`Row ${line}: ${status}`);
  const place = {
    tabId: tab,
    boundsOf,
    signal,
    by: agent.name,
    onRow,
    mask: (result: RunResult) => agent.mask.apply(result),
  };
  const pause = await job.work(place, () => job.batch.stage() !== "trial");
  if (pause || !job.batch.task()) return pause;
  return (await job.approveRest(place)) ? job.work(place) : "The other rows were not approved.";
}

export const SHELL: Handlers<ShellMethod> = {
  loans: async () => ({ loans: (await loanViews()).map((loan) => ({ ...loanSummary(loan), holder: loan.holder })) }),

  async revoke(_, { which }) {
    const loans = (await lender.listLoans()).filter(
      ({ id, site }) => which === undefined || which === id || which === site,
    );
    await Promise.all(loans.map((loan) => lender.revoke(loan)));
    return { loans: loans.map(loanSummary) };
  },

  async run(call, request) {
    const { goal: _goal, steps: _steps, export: _export, ...start } = request;
    const { failed, ...place } = await prepare(call, start);
    if (failed) return { ...failed, stage: "sign-in" };
    const { url, ...rest } = request;
    // A new loan's tab shows the page already, and an address may be good for one visit only.
    return patiently(call, { ...rest, ...place, ...(!(request.scope && !request.signIn) && { url }) });
  },

  async preview(call, { goal = "", steps, ...start }) {
    const { failed, tab } = await prepare(call, start);
    if (failed) return { ...failed, stage: "sign-in" };
    const given = tab === undefined ? undefined : await call.agent.seat(tab);
    const seat = given && !start.signIn ? given : await call.agent.open(start.url, call.signal, given);
    await settle(seat.tab);
    await wipeAutofill(seat.tab);
    const { locale, allowHosts, secrets } = start;
    return call.agent.mask.apply(
      await preview(await snapshot(seat.tab), (steps as PlanInput | undefined) ?? goal, { locale, allowHosts, secrets }),
    );
  },

  async sheet(given, { name, base64, reading, terms, journal, retry, forget, ...start }) {
    const timeouts = start.timeout ? [AbortSignal.timeout(start.timeout * 1000)] : [];
    const call = { ...given, signal: AbortSignal.any([given.signal, ...timeouts]) };
    const { url, allowHosts } = start;
    const kept = journal ? { key: journal.key, entries: journal.entries as Entry[], write: call.store } : await journalOf(url);
    const sheet = { name, bytes: Uint8Array.fromBase64(base64), reading: reading as Reading, terms: { ...(terms as Terms), url }, allowHosts };
    const job = new SheetJob(sheet, forget ? { ...kept, entries: [] } : kept);
    try {
      for (const status of retry) await job.settle(status, undefined, false);
      const before = job.batch.tally();
      let paused: string | undefined;
      if (before.pending > 0) {
        const { tab, failed } = await prepare(call, start);
        if (failed) return { ...failed, stage: "sign-in" };
        if (forget) await kept.write(kept.entries.map((entry) => ({ ...entry, status: "pending", reason: "" })));
        const seat = await (tab === undefined ? call.agent.open(url, call.signal) : call.agent.seat(tab));
        paused = await enterSheet(call, job, seat);
      }
      const { batch } = job;
      return {
        tally: batch.tally(),
        sentBefore: before.sent,
        rows: batch.troubles(TROUBLES_TOLD),
        paused,
        csv: batch.export(),
      };
    } finally {
      job.close();
    }
  },
};
