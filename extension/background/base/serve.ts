// Answers the extension's own pages, and tells them when to look again.

import { ready } from "./core.ts";

/** What a page sends: the name of a handler, and its arguments. */
export interface Command {
  name: string;
  args: unknown[];
}

const REDRAW_MS = 100;
/** Firefox unloads a background page that has made no call for 30 s. */
const HEARTBEAT_MS = 10_000;

const watchers = new Set<() => unknown>();
let isDue = false;

export const onChanged = (watcher: () => unknown): unknown => watchers.add(watcher);

/** Says that something which the sidebar shows has changed. */
export function changed(): void {
  if (isDue) return;
  isDue = true;
  setTimeout(() => {
    isDue = false;
    for (const watcher of watchers) watcher();
    // It fails where no sidebar is open.
    browser.runtime.sendMessage("changed").catch(() => undefined);
  }, REDRAW_MS);
}

/** Keeps the background page loaded while `work` goes on. */
export function awake<Result>(work: Promise<Result>): Promise<Result> {
  const heartbeat = setInterval(() => browser.runtime.getPlatformInfo(), HEARTBEAT_MS);
  return work.finally(() => clearInterval(heartbeat));
}

const holds = new Map<string, () => void>();

/** Keeps the background page loaded for as long as it holds something that is stored nowhere. */
export function holdAwake(reason: string, isHeld: boolean): void {
  holds.get(reason)?.();
  holds.delete(reason);
  if (isHeld) awake(new Promise<void>((resolve) => holds.set(reason, resolve)));
}

export function serve(handlers: Record<string, (...args: never[]) => unknown>): void {
  browser.action.onClicked.addListener(() => browser.sidebarAction.open());
  browser.runtime.onMessage.addListener(({ name, args }: Command, sender) => {
    // A content script speaks for a web page, so it gets no answer.
    const isOurs = sender.url?.startsWith(browser.runtime.getURL(""));
    if (!isOurs || !Object.hasOwn(handlers, name)) return undefined;
    return awake(ready.then(() => handlers[name]?.(...(args as never[]))));
  });
}
