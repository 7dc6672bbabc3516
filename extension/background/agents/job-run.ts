// A job's approval and its run, whoever starts it: the sidebar, a schedule, a command or an agent.

import type { ModelReply, Prompt } from "foxpaw/model";
import {
  describeJob,
  type JobEntry,
  type JobReport,
  JobWork,
  localTime,
  type Settling,
  type Summary,
} from "../base/core.ts";
import { ask } from "../base/questions.ts";
import { awake, changed } from "../base/serve.ts";
import { settings } from "../base/settings.ts";
import { Logbook } from "../history/store.ts";
import { survey } from "../loans/survey.ts";
import { understood, type Values } from "../recipes/store.ts";
import { type Journal, journalOf } from "../sheets/store.ts";
import { type Borrowings, drive, JobSites, type Keeper } from "./job-sites.ts";

export interface JobOrder {
  file: string;
  values: Values;
  signal: AbortSignal;
  /** The agent or the schedule that asks for it. */
  by?: string | undefined;
  settle?: Settling | undefined;
  /** A standing approval. Without one, the user is asked. */
  borrowings?: Borrowings;
  /** The client's own, for a profile that will not last. */
  journal?: Journal<JobEntry> | undefined;
  save: Keeper["save"];
  onRow?(key: string, done: number, total: number): unknown;
}

/** The jobs that are under way, by name. Two runs of one would each work from a journal that the other is changing. */
const running = new Map<string, { progress: string; stopper: AbortController }>();

export const jobsUnderWay = (): Record<string, string> =>
  Object.fromEntries([...running].map(([name, { progress }]) => [name, progress]));
export const stopJob = (name: string): void => running.get(name)?.stopper.abort();
export const jobJournal = (name: string): Promise<Journal<JobEntry>> => journalOf(`job:${encodeURIComponent(name)}`);

interface Plea extends Pick<JobOrder, "by" | "settle" | "signal" | "values"> {
  /** The times at which it is to run by itself. */
  when?: string;
}

/** Shows the job with its loans, and gives what is to be lent if the user agrees. */
export async function askAboutJob(job: Summary, { signal, values, ...plea }: Plea): Promise<Borrowings> {
  const sites = settings.throwaway ? [] : (job.job?.sites ?? []);
  const surveys = await Promise.all(sites.map(({ url }) => survey(url)));
  const assets = surveys.map(({ hosts }) => hosts.filter(({ recommended }) => recommended).map(({ host }) => host));
  const given = job.parameters.map(({ name, secret }) => ({
    label: name,
    value: secret ? "•••" : (values[name] ?? ""),
  }));
  const consent = await ask({ kind: "job", url: job.url, job, surveys, assets, given, ...plea }, signal);
  if (!consent) throw new Error("the user did not approve the job");
  return Object.fromEntries(
    sites.map(({ origin }, at) => [origin, { assets: assets[at] ?? [], storage: Boolean(consent.terms?.storage) }]),
  );
}

async function carryOut(job: Summary, order: JobOrder, onProgress: (text: string) => void): Promise<JobReport> {
  const { file, signal, by, settle, save } = order;
  const [values, { key, entries, write }] = [
    understood(file, order.values),
    order.journal ?? (await jobJournal(job.name)),
  ];
  const work = JobWork.run(file, { values, today: localTime().slice(0, 10), key, entries, settle });
  const [sites, logbook] = [new JobSites(`the job ${job.name}`, signal), new Logbook({ title: job.name, by })];
  const keeper: Keeper = { store: (entry) => write([entry]), save };
  try {
    const borrowings = order.borrowings ?? (await askAboutJob(job, { signal, values, by, settle }));
    onProgress("Borrowing the logins");
    logbook.add({ url: job.url, plan: job.sentences });
    await sites.borrow(job.job?.sites ?? [], borrowings);
    const report = await drive<JobReport>(work, async (effect) => {
      if (effect.kind === "store") await keeper.store(effect.of);
      if (effect.kind === "row") {
        const [row, done, total] = effect.of;
        sites.beginRow();
        onProgress(`Row ${done + 1} of ${total}: ${row}`);
        order.onRow?.(row, done, total);
      }
      const ran = effect.kind === "run" ? await sites.run(effect.of, keeper) : undefined;
      if (ran?.result && ran.spent > 0) logbook.add(ran.result);
      return ran ?? {};
    });
    await logbook.conclude(report.verified, [
      { part: "The job", ok: report.verified, evidence: report.summary },
      ...report.checks,
    ]);
    return report;
  } finally {
    await sites.end();
  }
}

/** It rejects only if nothing has been touched. */
export async function runJob(order: JobOrder): Promise<JobReport> {
  const job = describeJob(order.file);
  if (running.has(job.name)) throw new Error(`the job "${job.name}" is running already`);
  const own = { progress: "Waiting for your approval", stopper: new AbortController() };
  running.set(job.name, own);
  changed();
  const signal = AbortSignal.any([order.signal, own.stopper.signal]);
  const onProgress = (progress: string): unknown => Object.assign(own, { progress }) && changed();
  return awake(carryOut(job, { ...order, signal }, onProgress)).finally(() => {
    running.delete(job.name);
    changed();
  });
}

export interface Wish {
  name: string;
  goal: string;
  /** The first page of each site. */
  urls: string[];
  signal: AbortSignal;
  by?: string;
  /** `tabs` hold the pages that the prompt may quote. */
  model(prompt: Prompt, tabs: number[]): Promise<ModelReply>;
}

/** Has a model write a job, and gives its file. The sites are only looked at, each in a `read` loan. */
export async function writeJob({ name, goal, urls, signal, by, model }: Wish): Promise<string> {
  const looks = { job: 1, name, steps: urls.map((visit) => ({ visit })) };
  const [job, sites] = [describeJob(JSON.stringify(looks)), new JobSites("the model", signal)];
  const borrowings = await askAboutJob(job, { signal, values: {}, by });
  const keeper = { store: () => Promise.reject(new Error("nothing is kept")), save: undefined };
  try {
    await sites.borrow(job.job?.sites ?? [], borrowings);
    const { file, error } = await drive<{ file?: string; error?: string }>(
      JobWork.write(name, goal, urls),
      async (effect) => {
        if (effect.kind === "run") return sites.run(effect.of, keeper);
        return effect.kind === "prompt" ? { said: await model(effect.of, sites.tabs()) } : {};
      },
    );
    if (!file) throw new Error(error);
    return file;
  } finally {
    await sites.end();
  }
}
