// A recipe's run in the user's own tab, and the ways past a step that no longer fits.

import { bindRecipe, type Downloader, type RunResult, type Step } from "foxpaw";
import type { BoundsOf } from "../base/bounds.ts";
import {
  describeRecipe,
  json,
  lostIn,
  mendRecipe,
  messageOf,
  RecipeDraft,
  Recording,
  repairRecipe,
  restep,
  type Stop,
  stepOf,
  type Way,
} from "../base/core.ts";
import { askAboutPress } from "../base/questions.ts";
import { changed } from "../base/serve.ts";
import { remembered } from "../base/session.ts";
import { Logbook } from "../history/store.ts";
import { plannerFor } from "../model/planner.ts";
import { exclusively, runBound } from "../runs/bound-run.ts";
import { SHOWN_TO_THE_END, stopIn } from "../runs/commands.ts";
import { tabAt } from "../runs/own-tab.ts";
import { followSite } from "../runs/recorder.ts";
import { show, stopShowing } from "../runs/showing.ts";
import { keepRecipe, recipeFile, understood, type Values } from "./store.ts";

/** The last run of a recipe. */
export interface RecipeRun {
  name: string;
  tabId: number;
  /** Absent while it runs. */
  result?: RunResult;
  stop?: Stop | undefined;
  /** The check that failed for want of a control, and that control's old name. */
  lost?: { part: string; name: string } | undefined;
  /** The recipe as a model or a person has repaired it, until the user keeps or drops that. */
  repair?: { file: string; was: string[]; now: string[] } | undefined;
  isPointing?: boolean;
  note?: string;
}

/** What a run is given besides its values. */
export interface Extras {
  files?: File[];
  /** Those that were taken at its earlier stops. */
  ways?: Way[];
}

/** What the extension gives its runs. Only foxlend can take a file off the wire. */
export interface Means {
  boundsOf: BoundsOf;
  downloaderFor?(tabId: number, over: AbortSignal): Downloader;
}

interface Errand extends Extras {
  name: string;
  file: string;
  url: string;
  values: Values;
  steps: Step[];
  secrets: Record<string, string>;
}

export const recipeRun = remembered<RecipeRun>("recipe-run");
/** Stops a run, or pointing. */
let stopper: AbortController | undefined;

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

async function errandOf(name: string, given: Values, extras: Extras): Promise<Errand> {
  const file = await recipeFile(name);
  const values = understood(file, given);
  const { steps, ...bound } = bindRecipe(file, values);
  return {
    ...extras,
    ...bound,
    name,
    file,
    values,
    steps: JSON.parse((extras.ways ?? []).reduce((own, way) => restep(own, way), json(steps))),
  };
}

const repairOf = (old: string, file: string): RecipeRun["repair"] => ({
  file,
  was: describeRecipe(old).sentences,
  now: describeRecipe(file).sentences,
});

const failedParts = ({ unmatched, checks }: RunResult): string[] => [
  ...unmatched,
  ...checks
    .filter(({ ok }) => !ok)
    .slice(0, 1)
    .map(({ part }) => part),
];

async function carryOut(
  { boundsOf, downloaderFor }: Means,
  errand: Errand,
  tabId: number,
  signal: AbortSignal,
): Promise<RecipeRun> {
  const { name, file, values, steps, secrets, files } = errand;
  recipeRun.set({ name, tabId });
  changed();
  const model = await plannerFor({ tabId, signal });
  const given = describeRecipe(file).parameters.flatMap((own) => (own.secret ? [] : (values[own.name] ?? [])));
  const over = new AbortController();
  const downloader = downloaderFor?.(tabId, AbortSignal.any([signal, over.signal]));
  const result = await exclusively(tabId, () =>
    runBound(tabId, steps, {
      planner: model && { ...model, given },
      boundsOf,
      secrets,
      files,
      downloader,
      signal,
      // A recipe may have been written by anyone, so each press that may write is shown.
      approve: (press, drafts) => askAboutPress(press, { tabId, signal, drafts }),
      approveAll: true,
      approvePlan: true,
    }),
  )
    .catch((error) => {
      recipeRun.set(undefined);
      throw error;
    })
    .finally(() => over.abort());
  await new Logbook({ title: name }).add(result, tabId);
  const repaired = result.verified && result.model && repairRecipe(file, json(values), json(result.ran));
  const isMissing = result.unmatched.length > 0 || (result.candidates?.length ?? 0) > 0;
  const lost = failedParts(result)
    .flatMap((part) => [lostIn(file, part) ?? []].flat().map((old) => ({ part, name: old })))
    .find(() => isMissing);
  return { name, tabId, result, stop: stopIn(result), lost, repair: repaired ? repairOf(file, repaired) : undefined };
}

/** Has the next click on the page name the control that the last run missed. */
const point = (): Promise<void> =>
  alone(async (signal) => {
    const [own, found] = [await recipeRun.get(), new AbortController()];
    if (!own?.lost) return;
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
    await keepRecipe(mended, own.name);
    recipeRun.set({ ...own, lost: undefined, note: "The recipe is mended." });
  });

/** Records the step that the last run could not take, and takes those after it. */
async function goOnAfterShowing(means: Means, last: RecipeRun, errand: Errand, signal: AbortSignal): Promise<void> {
  const [steps, parts] = [json(errand.steps), last.result ? failedParts(last.result) : []];
  const at = parts.map((part) => stepOf(steps, part)).find((own) => own !== undefined);
  if (at === undefined) throw new Error("It is not known which step has failed. Edit the recipe, and record it again.");
  const [recording, draft] = [new Recording(), RecipeDraft.ofRecipe(errand.file, json(errand.values))];
  try {
    if (!(await show("step", last.tabId, recording))) return;
    const rest: Step[] = JSON.parse(recording.goingOn(steps, at));
    const stop = { sentence: SHOWN_TO_THE_END, detail: undefined, ways: [], canShow: false };
    const next =
      rest.length > 0
        ? await carryOut(means, { ...errand, steps: rest }, last.tabId, signal)
        : { ...last, stop, lost: undefined };
    draft.splice(at, recording.standsUpTo(steps, at), recording);
    const isBetter = recording.sentences().length > 0 && (rest.length === 0 || next.result?.verified);
    recipeRun.set({ ...next, repair: isBetter ? repairOf(errand.file, draft.file(errand.name)) : undefined });
  } finally {
    recording.free();
    draft.free();
  }
}

async function settleRepair(keeps: boolean): Promise<void> {
  const own = await recipeRun.get();
  if (!own?.repair) return;
  if (keeps) await keepRecipe(own.repair.file, own.name);
  recipeRun.set({ ...own, repair: undefined, ...(keeps && { note: "The recipe is repaired." }) });
  changed();
}

export const runningCommands = (means: Means) => ({
  settleRepair,
  point,

  stopRecipe(): void {
    stopShowing();
    stopper?.abort();
  },

  runRecipe: (
    name: string,
    values: Values,
    offered: number | undefined,
    extras: Extras = {},
  ): Promise<RunResult | undefined> =>
    alone(async (signal) => {
      const errand = await errandOf(name, values, extras);
      const own = await carryOut(means, errand, await tabAt(errand.url, offered, signal), signal);
      recipeRun.set(own);
      return own.result;
    }),

  showRecipeHow: (values: Values, extras: Extras): Promise<void> =>
    alone(async (signal) => {
      const last = await recipeRun.get();
      if (last) await goOnAfterShowing(means, last, await errandOf(last.name, values, extras), signal);
    }),
});
