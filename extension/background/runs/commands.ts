// The sidebar's Run view. The run lives here, so closing the sidebar does not end it.

import { type FormPlan, highlight, preview, type RunResult, type StepRecord, snapshot } from "foxpaw";
import type { BoundsOf } from "../base/bounds.ts";
import { json, RecipeDraft } from "../base/core.ts";
import { askAboutPress } from "../base/questions.ts";
import { review } from "../recipes/commands.ts";
import { exclusively, runBound, unmark } from "./bound-run.ts";
import { changed } from "../base/serve.ts";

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

export function runCommands(boundsOf: BoundsOf) {
  const locale = browser.i18n.getUILanguage();
  let view: RunView | undefined;
  let stopper = new AbortController();
  /** The page that the last run began on. */
  let start = "";

  return {
    runView: (): RunView | undefined => view,
    unmark,
    stop: (): void => stopper.abort(),

    /** Opens the last run, if it was verified, as a recipe to review. */
    keepRun: (): void =>
      review(view?.result?.verified ? RecipeDraft.ofRun(start, undefined, json(view.result)) : undefined),

    async preview(tabId: number, goal: string, { allowHosts }: RunChoices = {}): Promise<FormPlan> {
      const plan = await preview(await snapshot(tabId), goal, { locale, allowHosts });
      await highlight(tabId, plan.controlIds);
      return plan;
    },

    async run(tabId: number, goal: string, { resume, ...choices }: RunChoices = {}): Promise<RunResult> {
      if (view && !view.result) throw new Error("A run is under way. Stop it first.");
      const [last, own]: [RunView | undefined, RunView] = [view, { tabId, steps: [] }];
      [view, stopper] = [own, new AbortController()];
      const { signal } = stopper;
      changed();
      try {
        await unmark(tabId);
        start = resume ? start : ((await browser.tabs.get(tabId)).url ?? "");
        own.result = await exclusively(tabId, () =>
          runBound(tabId, goal, {
            ...choices,
            boundsOf,
            locale,
            signal,
            resume: resume ? last?.result?.resume : undefined,
            approvePlan: true,
            approve: (press) => askAboutPress(press, tabId, signal),
            onStep: (step) => own.steps.push(step) && changed(),
          }),
        );
        return own.result;
      } finally {
        if (!own.result) view = undefined;
        changed();
      }
    },
  };
}
