// Carries a batch out: a fresh form, a run and a journal entry for each row.

import type { RunResult } from "foxpaw";
import type { BoundsOf } from "./bounds.ts";
import { Batch, json, messageOf, type Press, type RowStatus, Table, type Task } from "./core.ts";
import { load } from "./navigation.ts";
import { ask, askAboutPress } from "./questions.ts";
import { exclusively, runBound } from "./runs.ts";
import { formOf, type Journal, type Sheet } from "./sheet-store.ts";

export interface Workplace {
  tabId: number;
  boundsOf: BoundsOf;
  /** Aborting it pauses: a row whose send has begun is seen through. */
  signal: AbortSignal;
  /** The agent that asks, if it is not the user. */
  by?: string;
  onRow(line: number, status: RowStatus): unknown;
  /** Applied to each result before any of it is stored. */
  mask?(result: RunResult): Promise<RunResult>;
}

/** Two jobs on one form would each work from a journal that the other is changing. */
const claimed = new Set<string>();

export class SheetJob {
  readonly batch: Batch;
  readonly sheet: Sheet;
  readonly #write: Journal["write"];

  constructor({ bytes = new Uint8Array(), ...sheet }: Sheet, { key, entries, write }: Journal) {
    if (claimed.has(formOf(sheet.terms.url))) throw new Error("another sheet is open for this form: close it first");
    this.batch = new Batch(new Table(bytes, sheet.reading), sheet.terms, key, json(entries));
    [this.sheet, this.#write] = [sheet, write];
    claimed.add(formOf(sheet.terms.url));
  }

  close(): void {
    claimed.delete(formOf(this.sheet.terms.url));
    this.batch.free();
  }

  settle(from: RowStatus, only: number | undefined, wasSent: boolean): Promise<unknown> {
    return this.#write(this.batch.settle(from, only, wasSent));
  }

  /** Enters one row, and gives the reason to pause, if there is one. */
  async #enter(
    { index, line, goal }: Task,
    { tabId, boundsOf, signal, by, onRow, mask }: Workplace,
  ): Promise<string | undefined> {
    const { terms, allowHosts } = this.sheet;
    const objection = this.batch.objectionTo(await load(tabId, terms.url, signal));
    if (objection) return objection;
    let isSending = false;
    const early = new AbortController();
    const stopEarly = (): unknown => isSending || early.abort();
    signal.addEventListener("abort", stopEarly);
    let refusal: string | undefined;
    const approve = async (press: Press): Promise<boolean> => {
      if (!this.batch.covers(press) && !(await askAboutPress(press, tabId, signal, by))) {
        refusal = `Row ${line} was not approved.`;
        return false;
      }
      isSending = true;
      await this.#write([this.batch.sending(index, press)]);
      return true;
    };
    const values = { ...goal, values: Object.fromEntries(goal.values) };
    const options = { boundsOf, by, approve, approveAll: true, allowHosts, signal: early.signal };
    const running = runBound(tabId, values, options).finally(() => signal.removeEventListener("abort", stopEarly));
    const result = await running.then(mask);
    const { entry, pause } = this.batch.record(index, json(refusal ? { ...result, status: "stopped" } : result));
    await this.#write([entry]);
    await onRow(line, entry.status);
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
    return exclusively(tabId, loop).catch((error) => (signal.aborted ? "Paused." : messageOf(error)));
  }

  /** Asks once for all the rows that are left. */
  async approveRest({ signal, by }: Pick<Workplace, "signal" | "by">): Promise<boolean> {
    const { name: file, terms } = this.sheet;
    const presses = (this.batch.trust.presses ?? []).map(({ label }) => label);
    const rows = { kind: "rows", url: terms.url, file, count: this.batch.tally().pending, presses, by } as const;
    if (this.batch.stage() === "tried" && (await ask(rows, signal))) this.batch.approve();
    return this.batch.stage() === "approved";
  }
}
