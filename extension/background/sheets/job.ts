// Carries a batch out: a fresh form, a run and a journal entry for each row.

import { type GoalInput, type Milestone, type RunResult, settle, snapshot } from "foxpaw";
import type { BoundsOf } from "../base/bounds.ts";
import { Batch, type Entry, json, messageOf, type Press, type RowStatus, type Table, type Task } from "../base/core.ts";
import { load, refresh } from "../base/navigation.ts";
import { ask, askAboutPress } from "../base/questions.ts";
import { Logbook } from "../history/store.ts";
import { type BoundOptions, exclusively, runBound } from "../runs/bound-run.ts";
import { formOf, type Journal, type Sheet } from "./store.ts";

export interface Workplace {
  tabId: number;
  boundsOf: BoundsOf;
  /** Aborting it pauses: a row whose send has begun is seen through. */
  signal: AbortSignal;
  /** The agent that asks, if it is not the user. */
  by?: string;
  /** The model that may plan a row of a sheet in words. The rows after it take the same steps. */
  planner?: BoundOptions["planner"];
  onRow(line: number, status: RowStatus): unknown;
  /** Applied to each result before any of it is stored. */
  mask?(result: RunResult): Promise<RunResult>;
}

/** A page's process grows with each form that it loads, and gives little of that back while it lives. */
const ROWS_IN_A_PROCESS = 100;

/** Two jobs on one form would each work from a journal that the other is changing. */
const claimed = new Set<string>();

export class SheetJob {
  readonly batch: Batch;
  readonly sheet: Sheet;
  readonly #write: Journal["write"];
  #turns = 0;
  #logbook: Logbook | undefined;

  /** Uses the table up. */
  constructor({ bytes: _, ...sheet }: Sheet, table: Table, { key, entries, write }: Journal) {
    if (claimed.has(formOf(sheet.terms.url))) throw new Error("another sheet is open for this form: close it first");
    this.batch = new Batch(table, sheet.terms, key, json(entries));
    [this.sheet, this.#write] = [sheet, write];
    claimed.add(formOf(sheet.terms.url));
  }

  close(): void {
    claimed.delete(formOf(this.sheet.terms.url));
    this.batch.free();
  }

  /** Stores entries, and with the first of them those that have been migrated. */
  write(entries: Entry[]): Promise<unknown> {
    const all = [...this.batch.takeMigrated(), ...entries];
    return all.length > 0 ? this.#write(all) : Promise.resolve();
  }

  #run(tabId: number, { goal, errand, made }: Task, submit: boolean, options: BoundOptions): Promise<RunResult> {
    const { allowHosts, secrets: all = {} } = this.sheet;
    const secrets = Object.fromEntries(Object.entries(all).filter(([name]) => goal.secrets.includes(name)));
    if (errand) {
      // A secret parameter's value may itself be the name of one of the sheet's secrets.
      const resolved = (text: string): string => secrets[/^\{\{(\w+)\}\}$/.exec(text)?.[1] ?? ""] ?? text;
      const own = Object.fromEntries(errand.secrets.map(([name, text]) => [name, resolved(text)]));
      return runBound(tabId, JSON.parse(errand.steps), {
        ...options,
        approveAll: true,
        allowHosts,
        secrets: { ...secrets, ...own },
        resume: made?.resume ? JSON.parse(made.resume) : undefined,
      });
    }
    const values: GoalInput = { text: goal.text, blank: goal.blank, values: Object.fromEntries(goal.values), submit };
    return runBound(tabId, values, { ...options, approveAll: true, allowHosts, secrets });
  }

  /** Rejects if a column has no field, and gives the columns that may have one on a later page. It sends nothing. */
  async check({ tabId, boundsOf, signal, by }: Workplace): Promise<string[]> {
    if (this.sheet.terms.recipe) return [];
    await settle(tabId);
    const page = await snapshot(tabId);
    const doubts = this.batch.objectionTo(page.url) ? [] : this.batch.doubtsAbout(json(page));
    const lost: string[] = [];
    for (const { column, field, trial } of doubts) {
      if (!trial) continue;
      await load(tabId, this.sheet.terms.url, signal);
      const tried = await this.#run(tabId, trial, false, { boundsOf, by, signal, approve: async () => false });
      // At a sign-in, or where the form is yet to be opened, nothing fits.
      const isForm = !tried.needs && tried.steps.length > 0 && (tried.status === "done" || tried.unmatched.length > 0);
      if (isForm && !this.sheet.terms.text && tried.unmatched.some((part) => part.startsWith(`${field}:`)))
        lost.push(`"${column}"`);
    }
    if (lost.length > 0)
      throw new Error(`the form has no field for the column ${lost.join(", ")}: give it one, or leave it out`);
    return doubts.filter(({ trial }) => !trial).map(({ column }) => column);
  }

  /** Enters one row, and gives the reason to pause, if there is one. */
  async #enter(
    task: Task,
    { tabId, boundsOf, signal, by, onRow, mask, planner }: Workplace,
  ): Promise<string | undefined> {
    const [{ index, line }, url] = [task, task.made?.url ?? task.errand?.url ?? this.sheet.terms.url];
    if (++this.#turns % ROWS_IN_A_PROCESS === 0) await refresh(tabId, url, signal);
    const objection = this.batch.objectionTo(await load(tabId, url, signal));
    if (objection) return objection;
    let isSending = false;
    const early = new AbortController();
    const stopEarly = (): unknown => isSending || early.abort();
    signal.addEventListener("abort", stopEarly);
    let [refusal, spared]: [string?, (Entry | undefined)?] = [];
    this.batch.begin(index);
    const onMilestone = (milestone: Milestone): Promise<unknown> =>
      this.write([this.batch.reach(index, json(milestone)) ?? []].flat());
    const approve = async (press: Press, drafts: string[]): Promise<boolean> => {
      spared = this.batch.spare(index, press);
      if (spared) return false;
      if (!this.batch.covers(press) && !(await askAboutPress(press, { tabId, signal, drafts, by }))) {
        refusal = `Row ${line} was not approved.`;
        return false;
      }
      isSending = true;
      await this.write([this.batch.sending(index, press)]);
      return true;
    };
    const running = this.#run(tabId, task, true, {
      boundsOf,
      by,
      approve,
      onMilestone,
      signal: early.signal,
      planner: this.sheet.terms.text && !task.errand ? planner : undefined,
    }).finally(() => signal.removeEventListener("abort", stopEarly));
    const result = await running.then(mask);
    if (result.verified && result.model) this.batch.learn(index, json(result.ran));
    const { entry, pause } = spared
      ? { entry: spared, pause: undefined }
      : this.batch.record(index, json(refusal ? { ...result, status: "stopped" } : result));
    await this.write([entry]);
    this.#logbook ??= new Logbook({ title: this.sheet.name, by });
    this.#logbook.add(result, tabId);
    await onRow(line, this.batch.statusOf(index));
    return refusal ?? pause;
  }

  /** Enters pending rows until none is left or `isEnough`, and gives the reason if it had to pause. */
  async work(place: Workplace, isEnough: () => boolean = () => false): Promise<string | undefined> {
    const { tabId, signal } = place;
    const loop = async (): Promise<string | undefined> => {
      for (let task = this.batch.task(); task; task = isEnough() ? undefined : this.batch.task()) {
        const pause = signal.aborted ? "Paused." : await this.#enter(task, place);
        if (pause) return pause;
      }
      return undefined;
    };
    return exclusively(tabId, () => loop().finally(() => this.batch.abandon())).catch((error) =>
      signal.aborted ? "Paused." : messageOf(error),
    );
  }

  /** Asks once for all the rows that are left. */
  async approveRest({ signal, by }: Pick<Workplace, "signal" | "by">): Promise<boolean> {
    const { name: file, terms } = this.sheet;
    const presses = (this.batch.trust.presses ?? []).map(({ label }) => label);
    const rows = {
      kind: "rows",
      url: terms.url,
      file,
      count: this.batch.tally().pending,
      presses,
      outlook: this.batch.outlook(),
      by,
    } as const;
    if (this.batch.stage() === "tried" && (await ask(rows, signal))) this.batch.approve();
    return this.batch.stage() === "approved";
  }
}
