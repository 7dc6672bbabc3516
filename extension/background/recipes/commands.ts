// The sidebar's Recipes view: recording, reviewing, running and mending.

import { bindRecipe, type FormPlan, highlight, preview, type RunResult, runTask, sameSite, snapshot } from "foxpaw";
import type { BoundsOf } from "../base/bounds.ts";
import {
  describeRecipe,
  json,
  lostIn,
  mendRecipe,
  messageOf,
  RecipeDraft,
  Recording,
  type Summary,
  type Variable,
} from "../base/core.ts";
import { load, openTab } from "../base/navigation.ts";
import { askAboutPress } from "../base/questions.ts";
import { changed, holdAwake } from "../base/serve.ts";
import { remembered } from "../base/session.ts";
import { associatedStore } from "../base/tabs.ts";
import { exclusively, runBound } from "../runs/bound-run.ts";
import { lastRun } from "../runs/commands.ts";
import { followSite } from "./recorder.ts";
import { dropRecipe, keepRecipe, type Listed, recipeFile, recipes } from "./store.ts";

/** The last run of a recipe. */
export interface RecipeRun {
  name: string;
  tabId?: number;
  /** Absent while it runs. */
  result?: RunResult;
  /** The check that failed for want of a control, and that control's old name. */
  lost?: { part: string; name: string } | undefined;
  isPointing?: boolean;
  note?: string;
}

export interface RecipeView {
  recipes: Listed[];
  /** The steps so far, while a chore is being recorded. */
  recording: string[] | undefined;
  draft: (Summary & { variables: Variable[] }) | undefined;
  run: RecipeRun | undefined;
}

let recording: Recording | undefined;
let draft: RecipeDraft | undefined;
const run = remembered<RecipeRun>("recipe-run");
/** Stops whatever is under way: a recording, a run, or pointing. */
let stopper: AbortController | undefined;

export const isRecording = (): boolean => recording !== undefined;

/** A draft is only in memory, so the page stays loaded while there is one. */
function review(next: RecipeDraft | undefined): void {
  draft?.free();
  draft = next;
  holdAwake("draft", next !== undefined);
  changed();
}

function edited(change: () => unknown): void {
  change();
  changed();
}

async function alone<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  if (stopper) throw new Error("Something is under way. Stop it first.");
  stopper = new AbortController();
  const working = work(stopper.signal);
  changed();
  return working.finally(() => {
    stopper = undefined;
    changed();
  });
}

/** Shows `url` in the tab in front if that is on its site, and else in a new tab of the same container. */
async function tabAt(url: string, offered: number | undefined, signal: AbortSignal): Promise<number> {
  const tab = offered === undefined ? undefined : await browser.tabs.get(offered).catch(() => undefined);
  if (tab?.id === undefined || !sameSite(url, tab.url ?? "")) {
    // A private window that shows another site is unlikely to be signed in to this one.
    const store = (await associatedStore(url)) ?? (tab?.incognito ? undefined : tab?.cookieStoreId);
    return openTab(url, store, true, signal);
  }
  await exclusively(tab.id, () => load(tab.id ?? -1, url, signal));
  return tab.id;
}

const record = (tabId: number): Promise<void> =>
  alone(async (signal) => {
    const own = new Recording();
    recording = own;
    run.set(undefined);
    const hear = (gesture: unknown): void => {
      own.note(json(gesture));
      changed();
    };
    await followSite(tabId, hear, { notice: "● foxpaw is recording this site", signal }).finally(() => {
      recording = undefined;
      review(own.draft());
      own.free();
    });
  });

/** Takes the draft's first steps, which only look, and says what the next would do. */
const tryDraft = (offered: number | undefined): Promise<FormPlan> =>
  alone(async (signal) => {
    const file = draft?.file("Trial") ?? "";
    const values = describeRecipe(file).parameters.map(({ name, example = "secret" }) => [name, example]);
    const { url, steps, secrets } = bindRecipe(file, Object.fromEntries(values));
    const [tabId, looks] = [
      await tabAt(url, offered, signal),
      steps.findIndex((step) => !("open" in step || "go" in step)),
    ];
    const first = steps.slice(0, looks < 0 ? steps.length - 1 : looks);
    const approve = (): boolean => false;
    const way = first.length > 0 ? await runTask(tabId, first, { signal, approve, approveAll: true }) : undefined;
    if (way && !way.verified) throw new Error(way.message ?? way.checks.find(({ ok }) => !ok)?.evidence ?? way.problem);
    const plan = await preview(await snapshot(tabId), steps.slice(first.length), { secrets });
    await highlight(tabId, plan.controlIds);
    return plan;
  });

/** Has the next click on the page name the control that the last run missed. */
const point = (): Promise<void> =>
  alone(async (signal) => {
    const [own, found] = [await run.get(), new AbortController()];
    if (!own?.lost || own.tabId === undefined) return;
    const [file, { part }] = [await recipeFile(own.name), own.lost];
    let mended: string | undefined;
    function hear(gesture: { kind: string }): void {
      try {
        mended ??= gesture.kind === "press" ? mendRecipe(file, part, json(gesture)) : undefined;
      } catch (error) {
        Object.assign(own ?? {}, { note: messageOf(error) });
        changed();
      }
      // The rest of that click must be kept from the page too.
      if (mended) setTimeout(() => found.abort(), 700);
    }
    own.isPointing = true;
    changed();
    const notice = `Click what was called “${own.lost.name}”. It will not be pressed.`;
    await followSite(own.tabId, hear, { notice, points: true, signal: AbortSignal.any([signal, found.signal]) });
    own.isPointing = false;
    if (!mended) return;
    await keepRecipe(mended, true);
    Object.assign(own, { lost: undefined, note: "The recipe is mended." });
    run.set(own);
  });

/** Opens the Run view's last run, if it was verified, as a recipe to review. */
async function keepRun(): Promise<void> {
  const last = await lastRun.get();
  review(last?.result?.verified ? RecipeDraft.ofRun(last.start, undefined, json(last.result)) : undefined);
}

export const recipeCommands = (boundsOf: BoundsOf) => ({
  keepRun,
  record,
  tryDraft,
  point,
  recipeFile,
  dropRecipe,
  describeRecipe,
  importRecipe: (file: string): Promise<void> => keepRecipe(file),
  stopRecipe: (): void => stopper?.abort(),
  discardDraft: (): void => review(undefined),
  vary: (name: string, varies: boolean): void => edited(() => draft?.vary(name, varies)),
  removeStep: (at: number): void => edited(() => draft?.remove(at)),
  saveDraft: (name: string): Promise<void> => keepRecipe(draft?.file(name) ?? "").then(() => review(undefined)),

  recipeView: async (): Promise<RecipeView> => ({
    recipes: await recipes(),
    recording: recording?.sentences(),
    draft: draft && { ...draft.summary(), variables: draft.variables() },
    run: await run.get(),
  }),

  runRecipe: (name: string, values: Record<string, string>, offered: number | undefined): Promise<RunResult> =>
    alone(async (signal) => {
      const file = await recipeFile(name);
      const { url, steps, secrets } = bindRecipe(file, values);
      const tabId = await tabAt(url, offered, signal);
      const own: RecipeRun = { name, tabId };
      run.set(own);
      changed();
      // A recipe may have been written by anyone, so each press that may write is shown.
      const approve = (press: Parameters<typeof askAboutPress>[0]): Promise<boolean> =>
        askAboutPress(press, tabId, signal);
      const options = { boundsOf, secrets, signal, approve, approveAll: true, approvePlan: true };
      own.result = await exclusively(tabId, () => runBound(tabId, steps, options)).catch((error) => {
        run.set(undefined);
        throw error;
      });
      const failed = [
        ...own.result.unmatched,
        ...own.result.checks
          .filter(({ ok }) => !ok)
          .slice(0, 1)
          .map(({ part }) => part),
      ];
      const isMissing = own.result.unmatched.length > 0 || (own.result.candidates?.length ?? 0) > 0;
      own.lost = failed
        .flatMap((part) => [lostIn(file, part) ?? []].flat().map((name) => ({ part, name })))
        .find(() => isMissing);
      run.set(own);
      return own.result;
    }),
});
