// Runs in a tab of the user's own container, and only reads.

import { type DatabaseContents, resultOf, type StorageContents, type StoreContents } from "./storage-contents.ts";

function entriesOf(storage: Storage): [string, string][] {
  const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  return keys.map((key) => [key, storage.getItem(key) ?? ""]);
}

/** A `CryptoKey` cannot leave its process, which is what binds such a session to its device. */
function holdsKey(value: unknown, seen: Set<unknown>): boolean {
  if (typeof value !== "object" || value === null || seen.has(value) || ArrayBuffer.isView(value)) return false;
  seen.add(value);
  const tag = Object.prototype.toString.call(value);
  if (tag === "[object CryptoKey]") return true;
  const parts =
    tag === "[object Map]" || tag === "[object Set]" ? Array.from(value as Iterable<unknown>) : Object.values(value);
  return parts.some((part) => holdsKey(part, seen));
}

async function readStore(database: IDBDatabase, name: string, skipped: string[]): Promise<StoreContents> {
  const store = database.transaction(name).objectStore(name);
  const indexes = Array.from(store.indexNames, (indexName) => {
    const { keyPath, unique, multiEntry } = store.index(indexName);
    return { name: indexName, keyPath, unique, multiEntry };
  });
  // Cloned out of the page's compartment, whose wrappers hide the contents of maps and sets.
  const [keys, values] = structuredClone(
    await Promise.all([resultOf(store.getAllKeys()), resultOf<unknown[]>(store.getAll())]),
  );
  const all = Array.from(keys, (key, index): [IDBValidKey, unknown] => [key, values[index]]);
  const records = all.filter(([, value]) => !holdsKey(value, new Set()));
  if (records.length < all.length) skipped.push(`records of ${database.name}/${name} that hold a CryptoKey`);
  return { name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records };
}

async function readDatabase(name: string, skipped: string[]): Promise<DatabaseContents> {
  const database = await resultOf(window.indexedDB.open(name));
  try {
    const stores = await Promise.all(
      Array.from(database.objectStoreNames, (store) => readStore(database, store, skipped)),
    );
    return { name, version: database.version, stores };
  } finally {
    database.close();
  }
}

export default async function readStorage(origin: string): Promise<StorageContents> {
  if (location.origin !== origin) throw new Error("the tab moved to another site");
  const contents: StorageContents = {
    local: entriesOf(localStorage),
    session: entriesOf(sessionStorage),
    databases: [],
    skipped: [],
  };
  for (const { name = "" } of await window.indexedDB.databases()) {
    try {
      contents.databases.push(await readDatabase(name, contents.skipped));
    } catch {
      contents.skipped.push(`the database ${name}, which could not be read`);
    }
  }
  return contents;
}
