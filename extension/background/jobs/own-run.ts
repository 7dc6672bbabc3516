// A job that the user runs or has scheduled, and what is shown of its last run.

import { type JobOrder, jobJournal, jobsUnderWay, runJob } from "../agents/job-run.ts";
import { saveOwn } from "../agents/own-downloads.ts";
import { describeJob, type JobReport } from "../base/core.ts";
import { changed } from "../base/serve.ts";
import { remembered } from "../base/session.ts";

const reports = remembered<Record<string, JobReport>>("job-reports");

/** The last run of each job since Firefox was started, by name. */
export const lastReports = async (): Promise<Record<string, JobReport>> => (await reports.get()) ?? {};

export async function runOwn(order: Pick<JobOrder, "file" | "values" | "borrowings" | "by">): Promise<JobReport> {
  const report = await runJob({ ...order, signal: new AbortController().signal, save: saveOwn });
  reports.set({ ...(await lastReports()), [describeJob(order.file).name]: { ...report, checks: [] } });
  changed();
  return report;
}

/** Takes the user's word on one row of a job's last run. */
export async function answerRow(name: string, row: number, answer: number): Promise<void> {
  if (name in jobsUnderWay()) throw new Error("Wait for the job to end.");
  const all = await lastReports();
  const own = all[name]?.rows[row];
  const [words, entry] = own?.answers[answer] ?? [];
  if (!own || !entry) return;
  await (await jobJournal(name)).write([entry]);
  Object.assign(own, { answers: [], note: `you said: “${words}”. The next run goes by that` });
  reports.set(all);
  changed();
}
