// Keeps the record of each run for a while. Rust says what a record holds.

import type { Check, RunResult } from "foxpaw";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { historyLimits, json, RunRecord } from "../base/core.ts";
import { changed } from "../base/serve.ts";
import { settings } from "../base/settings.ts";

/** A key starts with the time at which its run began to be kept. */
export type RunId = [at: number, unique: string];

interface Schema extends DBSchema {
  runs: { key: RunId; value: string };
}

/** What a run is listed under. */
export interface Heading {
  title: string;
  /** The agent or the schedule that asked for it. */
  by?: string | undefined;
}

const DAY_MS = 86_400_000;
/** A record is written whole each time that it grows, so a long sheet has several. */
const RUNS_IN_A_RECORD = 200;

let opened: Promise<IDBPDatabase<Schema>> | undefined;
let revision = Date.now();

/** Another number means that the history has changed. */
export const historyRevision = (): number => revision;

function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= openDB<Schema>("foxpaw-history", 1, { upgrade: (db) => void db.createObjectStore("runs") });
  return opened;
}

function noteChange(): void {
  revision++;
  changed();
}

/** Drops what is too old or too many, and gives the rest, the latest first. */
export async function keptIds(): Promise<RunId[]> {
  const [db, [days = 0, most = 0]] = [await database(), historyLimits()];
  const all = (await db.getAllKeys("runs")).reverse();
  const kept = all.filter(([at]) => at > Date.now() - days * DAY_MS).slice(0, most);
  if (kept.length < all.length) await db.delete("runs", IDBKeyRange.upperBound(all[kept.length]));
  return kept;
}

/** Lends a stored record to `work`. */
export async function withRecord<Result>(id: RunId, work: (record: RunRecord) => Result): Promise<Awaited<Result>> {
  const text = await (await database()).get("runs", id);
  if (text === undefined) throw new Error("that run is no longer in the history");
  const record = RunRecord.read(text);
  try {
    return await work(record);
  } finally {
    record.free();
  }
}

export async function storeRecord(id: RunId, text: string): Promise<void> {
  await (await database()).put("runs", text, id);
  noteChange();
}

export async function clearHistory(): Promise<void> {
  await (await database()).clear("runs");
  noteChange();
}

/** One entry of the history, to which several runs may belong. A history that cannot be written stops no run. */
export class Logbook {
  readonly #heading: Heading;
  #id: RunId | undefined;
  #count = 0;
  #last: Promise<unknown> = Promise.resolve();

  constructor(heading: Heading) {
    this.#heading = heading;
  }

  async #add(result: Partial<RunResult>, tabId: number | undefined): Promise<void> {
    const tab = tabId === undefined ? undefined : await browser.tabs.get(tabId).catch(() => undefined);
    if (settings.throwaway || tab?.incognito) return;
    const own = new RunRecord(json({ ...result, data: [] }), this.#heading.title, this.#heading.by, Date.now());
    let text = own.text();
    const id = this.#count++ % RUNS_IN_A_RECORD === 0 ? undefined : this.#id;
    const joining =
      id &&
      withRecord(id, (record) => {
        record.join(own);
        text = record.text();
        return id;
      });
    // The user may have cleared the history meanwhile.
    this.#id = (await joining?.catch(() => undefined)) ?? [Date.now(), crypto.randomUUID()];
    own.free();
    await storeRecord(this.#id, text);
    if (!id) await keptIds();
  }

  /** Gives the last of its records the verdict on all that it has done. */
  async conclude(verified: boolean, checks: Check[]): Promise<void> {
    await this.#last;
    const id = this.#id;
    const amend = (record: RunRecord): string => {
      record.conclude(verified, json(checks));
      return record.text();
    };
    if (id)
      await withRecord(id, amend)
        .then((text) => storeRecord(id, text))
        .catch(() => undefined);
  }

  /** `tabId` is where it ran: nothing is kept of a private window. */
  add(result: Partial<RunResult>, tabId?: number): Promise<unknown> {
    this.#last = this.#last.then(() => this.#add(result, tabId)).catch(() => undefined);
    return this.#last;
  }
}
