// What the sidebar does with jobs: show or word one, run it, and schedule it.

import { jobJournal, jobsUnderWay, stopJob, writeJob } from "../agents/job-run.ts";
import {
  describeJob,
  type JobDraft,
  JobRecording,
  type JobReport,
  localTime,
  messageOf,
  type Summary,
} from "../base/core.ts";
import { changed, holdAwake } from "../base/serve.ts";
import { plannerFor } from "../model/planner.ts";
import { keepRecipe, recipeFile, type Values } from "../recipes/store.ts";
import { show } from "../runs/showing.ts";
import { answerRow, lastReports, runOwn } from "./own-run.ts";
import { type ScheduleView, schedule, schedules, unschedule } from "./schedules.ts";

export interface JobView {
  /** How far each job that is under way has come. */
  progress: Record<string, string>;
  reports: Record<string, JobReport>;
  schedules: ScheduleView[];
  /** Why the schedules cannot be read. */
  fault: string | undefined;
  /** A job that has been shown, with the columns of dates that its rows can be chosen by. */
  draft: { job: Summary; dateColumns: string[] } | undefined;
}

let draft: JobDraft | undefined;

function review(next: JobDraft | undefined): void {
  draft?.free();
  draft = next;
  holdAwake("job-draft", next !== undefined);
  changed();
}

async function recordJob(tabId: number): Promise<void> {
  const recording = new JobRecording();
  try {
    if (!(await show("job", tabId, recording))) return;
    const shown = recording.draft();
    // This throws, with the cause, if what was shown makes no job.
    shown.file("Shown");
    review(shown);
  } finally {
    recording.free();
  }
}

async function saveJob(name: string, column?: string, span?: string): Promise<void> {
  await keepRecipe(draft?.file(name, column, span) ?? "");
  const { key, write } = await jobJournal(name.trim());
  await write([draft?.entry(name, key, localTime().slice(0, 10)) ?? []].flat());
  review(undefined);
}

async function wordJob(name: string, goal: string, urls: string[]): Promise<string> {
  const { signal } = new AbortController();
  if (!(await plannerFor({ tabId: -1, signal }))) throw new Error("Add a model first, under Model.");
  return writeJob({
    name,
    goal,
    urls,
    signal,
    async model(prompt, [tabId = -1, ...others]) {
      const planner = await plannerFor({ tabId, signal }, others);
      if (!planner) throw new Error("the model has been removed");
      const reply = await planner.model(prompt, signal);
      return typeof reply === "string" ? { text: reply } : reply;
    },
  });
}

export const jobCommands = {
  recordJob,
  wordJob,
  stopJob,
  answerRow,
  schedule,
  unschedule,
  discardJob: (): void => review(undefined),
  saveJob,
  runJob: async (name: string, values: Values): Promise<JobReport> => runOwn({ file: await recipeFile(name), values }),

  async jobView(): Promise<JobView> {
    let fault: string | undefined;
    const all = await schedules().catch((error) => {
      fault = messageOf(error);
      return [];
    });
    const shown = draft && { job: describeJob(draft.file("Shown")), dateColumns: draft.dateColumns() };
    return { progress: jobsUnderWay(), reports: await lastReports(), schedules: all, fault, draft: shown };
  },
};
