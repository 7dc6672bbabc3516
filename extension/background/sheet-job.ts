// Carries a batch out: a fresh form, a run and a journal entry for each row.

import { Batch, covers, json, messageOf, type Outline, type Press, type RowStatus, Table, type Task } from "./core.ts";
import { load } from "./navigation.ts";
import { ask } from "./questions.ts";
import { exclusively, type LoanOf, runBound } from "./runs.ts";
import { formOf, type Journal, type Sheet, type Trust } from "./sheet-store.ts";

export interface Workplace {
  tabId: number;
  loanOf: LoanOf;
  /** Aborting it pauses: a row whose send has begun is seen through. */
  signal: AbortSignal;
  /** The agent that asks, if it is not the user. */
  by?: string;
  onRow(line: number, status: RowStatus): unknown;
}

/** Two jobs on one form would each work from a journal that the other is changing. */
const claimed = new Set<string>();

export class SheetJob {
  readonly batch: Batch;
  readonly outline: Outline;
  readonly sheet: Sheet;
  readonly #write: Journal["write"];
  trust: Trust = {};

  constructor({ bytes = new Uint8Array(), ...sheet }: Sheet, { key, entries, write }: Journal) {
    if (claimed.has(formOf(sheet.terms.url))) throw new Error("another sheet is open for this form: close it first");
    const table = new Table(bytes, sheet.reading);
    this.outline = table.outline();
    this.batch = new Batch(table, sheet.terms, key, json(entries));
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
    { tabId, loanOf, signal, by, onRow }: Workplace,
  ): Promise<string | undefined> {
    const { terms, allowHosts } = this.sheet;
    const objection = this.batch.objectionTo(await load(tabId, terms.url, signal));
    if (objection) return objection;
    const presses: Press[] = [];
    const early = new AbortController();
    const stopEarly = (): unknown => presses.length === 0 && early.abort();
    signal.addEventListener("abort", stopEarly);
    let refusal: string | undefined;
    const approve = async (press: Press): Promise<boolean> => {
      const isCovered = this.trust.approved && covers(this.trust.presses ?? [], press);
      if (!isCovered && !(await ask({ kind: "press", url: press.url, press, tabId, by }, signal))) {
        refusal = `Row ${line} was not approved.`;
        return false;
      }
      presses.push({ ...press, fields: [] });
      await this.#write([this.batch.sending(index)]);
      return true;
    };
    const values = { ...goal, values: Object.fromEntries(goal.values) };
    const options = { loanOf, approve, allowHosts, signal: early.signal, maxSteps: 40 + 3 * goal.values.length };
    const result = await runBound(tabId, values, options).finally(() => signal.removeEventListener("abort", stopEarly));
    const { entry, pause } = this.batch.record(index, json(refusal ? { ...result, status: "stopped" } : result));
    await this.#write([entry]);
    if (entry.status === "sent") this.trust.presses ??= presses;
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
    const presses = (this.trust.presses ?? []).map(({ label }) => label);
    const count = this.batch.tally().pending;
    this.trust.approved ||= Boolean(await ask({ kind: "rows", url: terms.url, file, count, presses, by }, signal));
    return this.trust.approved;
  }
}
