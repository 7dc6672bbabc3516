// A job for an agent or a command. Its loans are its own, so its caller gets no tab in any.

import type { JobErrand, Outcome } from "../../generated/data.ts";
import type { JobEntry } from "../base/core.ts";
import { settings } from "../base/settings.ts";
import type { Call } from "./agent.ts";
import { runJob, writeJob } from "./job-run.ts";
import type { Handlers } from "./messages.ts";

export const textsOf = (values: Record<string, unknown> = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));

export async function jobFor(
  call: Call,
  { file, values, settle, saves, timeout, journal }: JobErrand,
): Promise<Outcome> {
  const { agent, report, store, save } = call;
  if (!settings.throwaway) report("Waiting for the user to approve the job", { waits: true });
  // What the job reports may quote a lent page.
  await agent.noteBorrowing();
  const { rows, blockedReason, needs, ...result } = await runJob({
    file,
    settle,
    values: textsOf(values),
    by: agent.name,
    signal: AbortSignal.any([call.signal, ...(timeout ? [AbortSignal.timeout(timeout * 1000)] : [])]),
    journal: journal && { key: journal.key, entries: journal.entries as JobEntry[], write: store },
    save: saves ? save : undefined,
    onRow: (key, done, total) => report(`Row ${done + 1} of ${total}: ${key}`, { rows: [done, total] }),
  });
  const told = rows.map(({ answers: _, ...row }) => row);
  return { ...result, rows: told, ...(blockedReason && { blockedReason }), ...(needs && { needs }) } as Outcome;
}

export const JOB_TOOLS: Handlers<"run_job"> = {
  run_job: (call, { name, steps, most, dates, decimal, settle, saves, timeout }) =>
    jobFor(call, {
      file: JSON.stringify({ job: 1, name, most, dates, decimal, steps }),
      values: {},
      settle,
      saves,
      timeout,
    }),
};

export const JOB_COMMANDS: Handlers<"job" | "write_job"> = {
  job: jobFor,

  async write_job({ agent, signal, prompt }, { name, goal, urls }) {
    await agent.noteBorrowing();
    return { file: await writeJob({ name, goal, urls, signal, by: agent.name, model: prompt }) };
  },
};
