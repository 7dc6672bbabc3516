// The sidebar's Run view. The run lives here, so closing the sidebar does not end it.

import { type FormPlan, highlight, preview, type RunResult, type StepRecord, snapshot } from "foxpaw";
import type { BoundsOf } from "../base/bounds.ts";
import { json, Recording, reword, type Stop, stopOf, type Way } from "../base/core.ts";
import { askAboutPress } from "../base/questions.ts";
import { changed } from "../base/serve.ts";
import { remembered } from "../base/session.ts";
import { history } from "../history/listing.ts";
import { clearHistory, historyRevision, Logbook, type RunId } from "../history/store.ts";
import { plannerFor } from "../model/planner.ts";
import { exclusively, runBound, unmark } from "./bound-run.ts";
import { show, showing, stopShowing } from "./showing.ts";
import { undo } from "./undo.ts";

export interface RunView {
  tabId: number;
  steps: StepRecord[];
  /** What a model has found to be asked for. */
  intent?: string[];
  /** Absent while it runs. */
  result?: RunResult;
  stop?: Stop | undefined;
}

export interface RunChoices {
  allowHosts?: string[];
  files?: File[];
  /** Go on from where the last run handed over. */
  resume?: boolean;
}

/** The last run that has ended, and the page that it began on. */
export const lastRun = remembered<RunView & { start: string }>("run");

export const stopIn = (result: RunResult): Stop | undefined =>
  result.verified ? undefined : stopOf(json({ ...result, data: [] }));

export const SHOWN_TO_THE_END = "you have done the rest yourself, so foxpaw has not checked it";

/** Records the step that the last run could not take. It gives the goal to go on with, if anything is left to do. */
async function showHow(goal: string): Promise<string | undefined> {
  const [last, recording] = [await lastRun.get(), new Recording()];
  try {
    if (!last?.result || !(await show("step", last.tabId, recording))) return undefined;
    const next = recording.goalAfter(goal, json({ ...last.result, data: [] }));
    if (!next)
      lastRun.set({ ...last, stop: { sentence: SHOWN_TO_THE_END, detail: undefined, ways: [], canShow: false } });
    return next;
  } finally {
    recording.free();
    changed();
  }
}

function reworded(goal: string, way: Way): string {
  const next = reword(goal, way);
  if (!next) throw new Error(`The goal does not say “${way.name}”: change it by hand.`);
  return next;
}

export function runCommands(boundsOf: BoundsOf) {
  const locale = browser.i18n.getUILanguage();
  let running: RunView | undefined;
  let stopper = new AbortController();

  return {
    runView: async (): Promise<RunView | undefined> => running ?? lastRun.get(),
    unmark,
    stop: (): void => stopper.abort(),
    showing,
    stopShowing,
    showHow,
    reworded,
    history,
    historyRevision,
    clearHistory,
    undo: (id: RunId, write: number, offered: number | undefined): Promise<void> => undo(boundsOf, id, write, offered),

    async preview(tabId: number, goal: string, { allowHosts }: RunChoices = {}): Promise<FormPlan> {
      const plan = await preview(await snapshot(tabId), goal, { locale, allowHosts });
      await highlight(tabId, plan.controlIds);
      return plan;
    },

    async run(tabId: number, goal: string, { resume, ...choices }: RunChoices = {}): Promise<RunResult> {
      if (running) throw new Error("A run is under way. Stop it first.");
      const own: RunView = { tabId, steps: [] };
      [running, stopper] = [own, new AbortController()];
      const { signal } = stopper;
      changed();
      try {
        const last = resume ? await lastRun.get() : undefined;
        lastRun.set(undefined);
        await unmark(tabId);
        const start = last?.start ?? (await browser.tabs.get(tabId)).url ?? "";
        const model = await plannerFor({ tabId, signal });
        const onIntent = (intent: string[]): unknown => Object.assign(own, { intent }) && changed();
        const result = await exclusively(tabId, () =>
          runBound(tabId, goal, {
            ...choices,
            boundsOf,
            locale,
            signal,
            resume: last?.result?.resume,
            approvePlan: true,
            planner: model && { ...model, onIntent },
            approve: (press, drafts) => askAboutPress(press, { tabId, signal, drafts }),
            onStep: (step) => own.steps.push(step) && changed(),
          }),
        );
        lastRun.set({ ...own, result, start, stop: stopIn(result) });
        await new Logbook({ title: result.goal }).add(result, tabId);
        return result;
      } finally {
        running = undefined;
        changed();
      }
    },
  };
}
