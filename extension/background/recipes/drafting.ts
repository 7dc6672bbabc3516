// The recipe under review: recorded, taken from a run, or opened to be changed.

import { bindRecipe, type FormPlan, highlight, preview, runTask, snapshot } from "foxpaw";
import {
  describeRecipe,
  json,
  RecipeDraft,
  Recording,
  type StepText,
  type Summary,
  type Variable,
} from "../base/core.ts";
import { changed, holdAwake } from "../base/serve.ts";
import { lastRun } from "../runs/commands.ts";
import { tabAt } from "../runs/own-tab.ts";
import { show } from "../runs/showing.ts";
import { keepRecipe, recipeFile } from "./store.ts";

export interface DraftView extends Summary {
  variables: Variable[];
  /** The texts of each step. */
  texts: StepText[][];
  /** The steps that did not find their control on the page that was recorded. */
  doubts: number[];
  /** The saved recipe that it is to replace. */
  replaces: string | undefined;
}

let draft: RecipeDraft | undefined;
let replaces: string | undefined;

/** A draft is only in memory, so the page stays loaded while there is one. */
function review(next: RecipeDraft | undefined, saved?: string): void {
  draft?.free();
  [draft, replaces] = [next, saved];
  holdAwake("draft", next !== undefined);
  changed();
}

export function draftView(): DraftView | undefined {
  const own = draft;
  if (!own) return undefined;
  const summary = own.summary();
  const texts = summary.sentences.map((_, at) => own.texts(at));
  return { ...summary, variables: own.variables(), texts, doubts: [...own.doubts()], replaces };
}

function edited(change: (own: RecipeDraft) => unknown): void {
  if (draft) change(draft);
  changed();
}

async function recorded(tabId: number, use: (recording: Recording) => unknown): Promise<void> {
  const recording = new Recording();
  try {
    if (await show("chore", tabId, recording)) use(recording);
  } finally {
    recording.free();
  }
}

/** Opens the draft's first page, and takes its first steps with its examples for as long as they only look. */
async function walk(offered: number | undefined) {
  const [file, { signal }] = [draft?.file("Trial") ?? "", new AbortController()];
  const values = describeRecipe(file).parameters.map(({ name, example = "secret" }) => [name, example]);
  const { url, steps, secrets } = bindRecipe(file, Object.fromEntries(values));
  const [tabId, acts] = [
    await tabAt(url, offered, signal),
    steps.findIndex((step) => !("open" in step || "go" in step)),
  ];
  const first = steps.slice(0, acts < 0 ? steps.length - 1 : acts);
  const approve = (): boolean => false;
  const way = first.length > 0 ? await runTask(tabId, first, { signal, approve, approveAll: true }) : undefined;
  if (way && !way.verified) throw new Error(way.message ?? way.checks.find(({ ok }) => !ok)?.evidence ?? way.problem);
  return { tabId, rest: steps.slice(first.length), secrets };
}

export const draftCommands = {
  record: (tabId: number): Promise<void> => recorded(tabId, (recording) => review(recording.draft())),

  /** What is shown takes the place of the steps from `from` on. The person has gone to the page of that step. */
  recordFrom: (from: number, tabId: number): Promise<void> =>
    recorded(tabId, (recording) => edited((own) => own.splice(from, own.summary().sentences.length, recording))),

  /** Says what the draft's first step that acts would do. */
  async tryDraft(offered: number | undefined): Promise<FormPlan> {
    const { tabId, rest, secrets } = await walk(offered);
    const plan = await preview(await snapshot(tabId), rest, { secrets });
    await highlight(tabId, plan.controlIds);
    return plan;
  },

  /** Opens the Run view's last run, if it was verified, as a recipe to review. */
  async keepRun(): Promise<void> {
    const last = await lastRun.get();
    review(last?.result?.verified ? RecipeDraft.ofRun(last.start, undefined, json(last.result)) : undefined);
  },

  editRecipe: async (name: string): Promise<void> => review(RecipeDraft.ofRecipe(await recipeFile(name), "{}"), name),
  discardDraft: (): void => review(undefined),
  vary: (name: string, varies: boolean): void => edited((own) => own.vary(name, varies)),
  renameParameter: (name: string, words: string): void => edited((own) => own.rename(name, words)),
  removeStep: (at: number): void => edited((own) => own.remove(at)),
  swapSteps: (first: number): void => edited((own) => own.swap(first)),
  addStep: (kind: string): void => edited((own) => own.add(kind)),
  editStep: (at: number, texts: string[]): void => edited((own) => own.edit(at, texts)),
  saveDraft: (name: string): Promise<void> =>
    keepRecipe(draft?.file(name) ?? "", replaces).then(() => review(undefined)),
};
