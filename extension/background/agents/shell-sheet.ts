// `foxpaw sheet`: the sidebar's job, for a client that may keep the journal itself.

import type { RunResult } from "foxpaw";
import type { ModelTerms, SheetErrand } from "../../generated/data.ts";
import { type Entry, type Reading, type RowStatus, Table, type Terms } from "../base/core.ts";
import { load } from "../base/navigation.ts";
import { ask } from "../base/questions.ts";
import { boundsOf } from "../loans/bounds.ts";
import { SheetJob } from "../sheets/job.ts";
import { headersOf, type Journal, journalOf, keepMapping, keptMapping } from "../sheets/store.ts";
import type { Call, Seat } from "./agent.ts";
import { plannerOf } from "./planner.ts";
import { prepare } from "./shell-start.ts";

const TROUBLES_TOLD = 1000;

async function enter(
  call: Call,
  job: SheetJob,
  { tab }: Seat,
  model: ModelTerms | undefined,
): Promise<string | undefined> {
  const [{ agent, signal, report }, total] = [call, job.batch.tally().pending];
  const onRow = (line: number, status: RowStatus): void =>
    report(`Row ${line}: ${status === "earlier" ? "sent before" : status}`, {
      rows: [total - job.batch.tally().pending, total],
    });
  const mask = (result: RunResult): Promise<RunResult> => agent.mask.apply(result);
  const place = {
    tabId: tab,
    boundsOf,
    signal,
    by: agent.name,
    onRow,
    mask,
    planner: model && plannerOf(call, tab, model),
  };
  for (const column of await job.check(place)) report(`Column "${column}" has no field on the form's first page.`);
  const pause = await job.work(place, () => job.batch.stage() !== "trial");
  if (pause || !job.batch.task()) return pause;
  return (await job.approveRest(place)) ? job.work(place) : "The other rows were not approved.";
}

/** The client's own choice of fields, or else the last one for these headers. */
async function fieldsFor(
  { report }: Call,
  { url, terms, journal }: SheetErrand,
  headers: string,
): Promise<Terms["fields"]> {
  const { fields = {} } = terms as Terms;
  if (Object.keys(fields).length > 0) return fields;
  const kept = (journal ? journal.mappings?.[headers] : (await keptMapping(url, headers))?.fields) ?? {};
  const said = Object.entries(kept).map(
    ([column, field]) => `"${column}" ${field ? `goes to "${field}"` : "is left out"}`,
  );
  if (said.length > 0) report(`As the last time, ${said.join(", ")}.`);
  return kept;
}

/** Each row's latest entry. */
const latest = ({ entries }: Journal): Entry[] => [...new Map(entries.map((entry) => [entry.row, entry])).values()];

async function opened(call: Call, errand: SheetErrand) {
  const { name, base64, reading, journal, forget, url, allowHosts, secrets } = errand;
  const kept = journal
    ? { key: journal.key, entries: journal.entries as Entry[], write: call.store }
    : await journalOf(url);
  const table = new Table(Uint8Array.fromBase64(base64), reading as Reading);
  const headers = headersOf(table.outline());
  const terms = {
    ...(errand.terms as Terms),
    url,
    fields: await fieldsFor(call, errand, headers),
    corrections: [],
    since: Date.now(),
  };
  const job = new SheetJob(
    { name, reading: reading as Reading, terms, allowHosts, secrets },
    table,
    forget ? { ...kept, entries: [] } : kept,
  );
  return { job, kept, headers, terms };
}

export async function previewSheet(call: Call, errand: SheetErrand): Promise<unknown> {
  const { job } = await opened(call, errand);
  try {
    for (const status of errand.retry) job.batch.settle(status, undefined, false);
    for (const note of job.batch.notes()) call.report(note);
    return job.batch.outlook();
  } finally {
    job.close();
  }
}

export async function sheet(given: Call, errand: SheetErrand): Promise<unknown> {
  const { name, base64: _base64, reading: _reading, terms: _terms, journal, retry, forget, model, ...start } = errand;
  const timeouts = start.timeout ? [AbortSignal.timeout(start.timeout * 1000)] : [];
  const call = { ...given, signal: AbortSignal.any([given.signal, ...timeouts]) };
  const [{ url }, { agent, signal }] = [start, call];
  const { job, kept, headers, terms } = await opened(call, errand);
  try {
    const { batch } = job;
    // A retry changes the journal only as its row gets its turn.
    const reopened = retry.map((status) => [status, batch.settle(status, undefined, false).length] as const);
    const [before, forgotten] = [batch.tally(), forget ? latest(kept) : []];
    const count =
      forgotten.filter(({ status }) => /sent|doubt/.test(status)).length + (new Map(reopened).get("doubt") ?? 0);
    for (const note of batch.notes()) call.report(note);
    let paused: string | undefined;
    if (before.pending > 0) {
      if (count > 0 && !journal && !(await ask({ kind: "again", url, file: name, count, by: agent.name }, signal)))
        throw new Error("the user did not agree to send rows again");
      const { tab, failed } = await prepare(call, start);
      if (failed) return { ...failed, stage: "sign-in" };
      const seat = await (tab === undefined ? agent.open(url, signal) : agent.seat(tab));
      if (start.signIn) await load(seat.tab, url, signal);
      await job.write(
        forgotten.map(({ sent: _, made: __, ...entry }) => ({ ...entry, status: "pending", reason: "" })),
      );
      paused = await enter(call, job, seat, model);
    } else if (journal) await job.write([]);
    const hasSent = batch.tally().sent > 0;
    if (hasSent && !journal) await keepMapping(url, headers, terms);
    const rows = batch.troubles(TROUBLES_TOLD).map(({ cells: _, ...row }) => row);
    const mapping = hasSent && journal ? { [headers]: terms.fields } : undefined;
    return { tally: batch.tally(), sentBefore: batch.tally().earlier, rows, paused, csv: batch.export(), mapping };
  } finally {
    job.close();
  }
}
