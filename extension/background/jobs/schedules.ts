// Runs recipes and jobs at their times, each under the approval that the user gave when it was scheduled.

import { askAboutJob, jobsUnderWay } from "../agents/job-run.ts";
import type { Borrowings } from "../agents/job-sites.ts";
import { describeJob, localTime, messageOf, ready, timeAfter, timesOf, type When } from "../base/core.ts";
import { notify } from "../base/questions.ts";
import { awake, changed } from "../base/serve.ts";
import { Logbook } from "../history/store.ts";
import { recipeFile, type Values } from "../recipes/store.ts";
import { runOwn } from "./own-run.ts";

interface Schedule {
  name: string;
  /** What was approved. The saved recipe must still be just that. */
  file: string;
  values: Values;
  borrowings: Borrowings;
  when: When;
  /** When it was made, or last began to run, on the user's clock. */
  last: string;
}

export interface ScheduleView {
  name: string;
  times: string;
  next: string;
  /** The recipe has been changed or deleted since it was approved. */
  isStale: boolean;
}

const [KEY, VERSION, ALARM] = ["foxpaw-schedules", 1, "schedules"];
/** An alarm keeps to elapsed time, which a change of the clock or of its zone puts out. */
const LONGEST_WAIT_MS = 15 * 60_000;
const BY = "its schedule";

async function stored(): Promise<Schedule[]> {
  const { [KEY]: own = { version: VERSION, all: [] } } = await browser.storage.local.get(KEY);
  if (own.version !== VERSION || !Array.isArray(own.all))
    throw new Error("the schedules are damaged, or from a later foxlend, so none runs");
  return own.all;
}

let changing: Promise<unknown> = ready;

/** Changes are made in turn. */
function change(edit: (all: Schedule[]) => Schedule[]): Promise<void> {
  const own = changing.then(async () => {
    await browser.storage.local.set({ [KEY]: { version: VERSION, all: edit(await stored()) } });
    changed();
  });
  changing = own.catch(() => undefined);
  return own;
}

const isStale = async ({ name, file }: Schedule): Promise<boolean> =>
  (await recipeFile(name).catch(() => undefined)) !== file;

export const schedules = async (): Promise<ScheduleView[]> =>
  Promise.all(
    (await stored()).map(async (own) => ({
      name: own.name,
      times: timesOf(own.when),
      next: timeAfter(own.when, own.last),
      isStale: await isStale(own),
    })),
  );

async function runDue(own: Schedule): Promise<void> {
  const { name, file, values, borrowings } = own;
  // It is on record first, so a run that crashes Firefox is not begun again at each start.
  await change((all) => all.map((it) => (it.name === name ? { ...it, last: localTime() } : it)));
  try {
    if (await isStale(own))
      throw new Error("it has been changed since you approved its schedule, so schedule it again");
    const { isNews, summary } = await runOwn({ file, values, borrowings, by: BY });
    if (isNews) notify(`job:${name}`, name, summary);
  } catch (error) {
    const evidence = `It did not run: ${messageOf(error)}.`;
    notify(`job:${name}`, name, evidence);
    await new Logbook({ title: name, by: BY }).add({ checks: [{ part: "The job", ok: false, evidence }] });
  }
}

let isTicking = false;

/** Runs what is due, one after another, and sets the alarm for the next. */
async function tick(): Promise<void> {
  if (isTicking) return;
  isTicking = true;
  try {
    await changing;
    const isDue = (own: Schedule): boolean =>
      timeAfter(own.when, own.last) <= localTime() && !(own.name in jobsUnderWay());
    for (let due = (await stored()).find(isDue); due; due = (await stored()).find(isDue)) await runDue(due);
    const times = (await stored()).map(({ when, last }) =>
      Math.max(new Date(timeAfter(when, last)).getTime(), Date.now() + 5000),
    );
    if (times.length > 0) browser.alarms.create(ALARM, { when: Math.min(...times, Date.now() + LONGEST_WAIT_MS) });
  } finally {
    isTicking = false;
  }
}

const wake = (): Promise<void> =>
  awake(tick()).catch((error) => notify(ALARM, "No schedule has run", messageOf(error)));

/** Asks for the standing approval, and keeps the schedule. */
export async function schedule(name: string, values: Values, when: When): Promise<void> {
  const file = await recipeFile(name);
  const job = describeJob(file);
  const kept = job.parameters.find(({ secret, file }) => secret || file);
  if (kept)
    throw new Error(
      `“${kept.name}” is ${kept.secret ? "a secret" : "a file"}, which is never stored, so this cannot run by itself.`,
    );
  const borrowings = await askAboutJob(job, { signal: new AbortController().signal, values, when: timesOf(when) });
  await change((all) => [
    ...all.filter((own) => own.name !== name),
    { name, file, values, borrowings, when, last: localTime() },
  ]);
  wake();
}

export const unschedule = (name: string): Promise<void> => change((all) => all.filter((own) => own.name !== name));

browser.alarms.onAlarm.addListener(({ name }) => name === ALARM && wake());
// Firefox keeps no alarm over a restart, and loads this page at its start only if that is listened for.
browser.runtime.onStartup.addListener(wake);
wake();
