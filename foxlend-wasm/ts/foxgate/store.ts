// Where a gate keeps its record.

/** A key-value store of plain data. */
export interface Store {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown): Promise<void>;
}

/** A WebExtension storage area, such as `browser.storage.local`. */
export interface StorageAreaLike {
  get(key: string): Promise<Record<string, unknown>>;
  set(items: Record<string, unknown>): Promise<void>;
}

/** A store in memory, which copies values both ways. */
export function memoryStore(): Store {
  const values = new Map<string, unknown>();
  return {
    get: async (key) => structuredClone(values.get(key)),
    set: async (key, value) => void values.set(key, structuredClone(value)),
  };
}

/** A store on a WebExtension storage area. */
export function storageAreaStore(area: StorageAreaLike): Store {
  return { get: async (key) => (await area.get(key))[key], set: async (key, value) => area.set({ [key]: value }) };
}
