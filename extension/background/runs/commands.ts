// The sidebar's Run view. The run lives here, so closing the sidebar does not end it.

import { type FormPlan, highlight, preview, type RunResult, type StepRecord, snapshot } from "foxpaw";
import type { BoundsOf } from "../base/bounds.ts";
import { askAboutPress } from "../base/questions.ts";
import { changed } from "../base/serve.ts";
import { remembered } from "../base/session.ts";
import { exclusively, runBound, unmark } from "./bound-run.ts";

export interface RunView {
  tabId: number;
  steps: StepRecord[];
  /** Absent while it runs. */
  result?: RunResult;
}

export interface RunChoices {
  allowHosts?: string[];
  files?: File[];
  /** Go on from where the last run handed over. */
  resume?: boolean;
}

/** The last run that has ended, and the page that it began on. */
export const lastRun = remembered<RunView & { start: string }>("run");

export function runCommands(boundsOf: BoundsOf) {
  const locale = browser.i18n.getUILanguage();
  let running: RunView | undefined;
  let stopper = new AbortController();

  return {
    runView: async (): Promise<RunView | undefined> => running ?? lastRun.get(),
    unmark,
    stop: (): void => stopper.abort(),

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
        const result = await exclusively(tabId, () =>
          runBound(tabId, goal, {
            ...choices,
            boundsOf,
            locale,
            signal,
            resume: last?.result?.resume,
            approvePlan: true,
            approve: (press) => askAboutPress(press, tabId, signal),
            onStep: (step) => own.steps.push(step) && changed(),
          }),
        );
        lastRun.set({ ...own, result, start });
        return result;
      } finally {
        running = undefined;
        changed();
      }
    },
  };
}
