// Runs in an inert document of the loan's tab, and waits for the storage to write.

import type { StorageReport } from "./data.ts";
import { type DatabaseContents, resultOf, type StorageContents } from "./storage-contents.ts";

async function writeDatabase({ name, version, stores }: DatabaseContents): Promise<number> {
  const opening = window.indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, keyPath, autoIncrement, indexes, records } of stores) {
      const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const [key, value] of records) store.put(value, keyPath === null ? key : undefined);
    }
  };
  (await resultOf(opening)).close();
  return stores.reduce((count, store) => count + store.records.length, 0);
}

async function write({ local, session, databases, skipped }: StorageContents): Promise<StorageReport> {
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const [key, value] of session) sessionStorage.setItem(key, value);
  const report = { localStorage: local.length, sessionStorage: session.length, indexedDB: 0, skipped };
  for (const database of databases) {
    try {
      report.indexedDB += await writeDatabase(database);
    } catch {
      skipped.push(`the database ${database.name}, which could not be written`);
    }
  }
  return report;
}

export default function writeStorage(origin: string): void {
  if (location.origin !== origin) throw new Error("the tab moved to another site");
  browser.runtime.onMessage.addListener(
    (message: { foxlendStorage?: StorageContents }) => message?.foxlendStorage && write(message.foxlendStorage),
  );
}
