// Keeps each form's journal, and the sheet that the sidebar is working through, across restarts.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Entry, Outline, Reading, Terms, Trust } from "../base/core.ts";

/** A file, and everything that a person has said about it. */
export interface Sheet {
  name: string;
  /** Not stored where a column holds secrets. */
  bytes?: Uint8Array | undefined;
  reading: Reading;
  terms: Terms;
  allowHosts?: string[] | undefined;
  /** The container that the rows are entered in. */
  store?: string | undefined;
  /** The values behind each `{{NAME}}`. They are never stored. */
  secrets?: Record<string, string> | undefined;
}

/** Where the columns of files with the same headers went, in one form. */
export type Remembered = Pick<Terms, "fields" | "text">;

/** The journal of one form, or of one job. */
export interface Journal<Own = Entry> {
  key: string;
  entries: Own[];
  /** Resolves once the entries are on disk. */
  write(entries: Own[]): Promise<unknown>;
}

interface Schema extends DBSchema {
  entries: { key: [string, string]; value: { row?: string } };
  desk: { key: "key" | "sheet" | "trust" | `mapping ${string}`; value: string | Sheet | Trust | Remembered };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;
function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= openDB<Schema>("foxpaw-sheets", 1, {
    upgrade(db) {
      db.createObjectStore("entries");
      db.createObjectStore("desk");
    },
  });
  return opened;
}

/** A form keeps its journal when its query changes. */
export const formOf = (url: string): string => url.split(/[?#]/)[0] ?? url;
const rangeOf = (url: string): IDBKeyRange => IDBKeyRange.bound([formOf(url)], [formOf(url), []]);

export async function journalOf<Own extends { row?: string } = Entry>(url: string): Promise<Journal<Own>> {
  const db = await database();
  const desk = db.transaction("desk", "readwrite", { durability: "strict" });
  const key = ((await desk.store.get("key")) as string | undefined) ?? crypto.randomUUID();
  await Promise.all([desk.store.put(key, "key"), desk.done]);
  return {
    key,
    entries: (await db.getAll("entries", rangeOf(url))) as Own[],
    write(entries) {
      const { store, done } = db.transaction("entries", "readwrite", { durability: "strict" });
      return Promise.all([...entries.map((entry) => store.put(entry, [formOf(url), entry.row ?? ""])), done]);
    },
  };
}

export const forgetJournal = async (url: string): Promise<void> => (await database()).delete("entries", rangeOf(url));

/** Names a file's headers, in any order. */
export const headersOf = ({ columns }: Outline): string => JSON.stringify(columns.map(({ name }) => name).sort());

export const keepMapping = async (url: string, headers: string, { fields, text }: Remembered): Promise<unknown> =>
  (await database()).put("desk", { fields, text }, `mapping ${formOf(url)} ${headers}`);

export const keptMapping = async (url: string, headers: string): Promise<Remembered | undefined> =>
  (await database()).get("desk", `mapping ${formOf(url)} ${headers}`) as Promise<Remembered | undefined>;

export const keepTrust = async (trust: Trust): Promise<unknown> => (await database()).put("desk", trust, "trust");

export async function keepSheet(sheet: Sheet | undefined): Promise<void> {
  const { store, done } = (await database()).transaction("desk", "readwrite");
  await Promise.all([
    sheet ? store.put({ ...sheet, secrets: undefined }, "sheet") : store.delete("sheet"),
    store.delete("trust"),
    done,
  ]);
}

export async function keptSheet(): Promise<{ sheet: Sheet | undefined; trust: Trust }> {
  const db = await database();
  const [sheet, trust = {}] = await Promise.all([db.get("desk", "sheet"), db.get("desk", "trust")]);
  return { sheet: sheet as Sheet | undefined, trust: trust as Trust };
}
