// What must outlast this page's sleep, but never reach the disk. Firefox keeps session storage in memory until it exits.

export interface Remembered<Value> {
  get(): Promise<Value | undefined>;
  set(value: Value | undefined): void;
}

export function remembered<Value>(key: string): Remembered<Value> {
  const { session } = browser.storage;
  let latest: Promise<Value | undefined> = session.get(key).then((kept) => kept[key]);
  return {
    get: () => latest,
    set(value) {
      latest = Promise.resolve(value);
      // A value over the quota must not leave an older one in its place.
      session.remove(key);
      if (value !== undefined) session.set({ [key]: value }).catch(() => undefined);
    },
  };
}
