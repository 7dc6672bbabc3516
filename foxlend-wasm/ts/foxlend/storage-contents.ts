// One origin's web storage, on its way from one tab to another.

export interface StoreContents {
  name: string;
  keyPath: string | string[] | null;
  autoIncrement: boolean;
  indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
  records: [key: IDBValidKey, value: unknown][];
}

export interface DatabaseContents {
  name: string;
  version: number;
  stores: StoreContents[];
}

export interface StorageContents {
  local: [string, string][];
  session: [string, string][];
  databases: DatabaseContents[];
  /** What was left out, in words. */
  skipped: string[];
}

export function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error(request.error?.name));
  });
}
