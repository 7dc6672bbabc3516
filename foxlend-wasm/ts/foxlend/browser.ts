// The part of Firefox's `browser` object that a lender uses. It is loose enough for any typing of that object.

import type { PublicSuffixApi } from "./data.ts";

/** A WebExtension event. */
export interface BrowserEvent<Listener = never> {
  addListener(listener: Listener, ...options: never[]): void;
  removeListener?(listener: Listener): void;
}

/** Firefox's `browser`, or a stand-in for it. */
export interface BrowserLike {
  storage: { local: object };
  alarms: { onAlarm: BrowserEvent };
  cookies: { onChanged?: BrowserEvent };
  contextualIdentities: { onCreated?: BrowserEvent };
  browsingData: object;
  tabs: object;
  runtime: { onStartup: BrowserEvent };
  permissions: { onRemoved: BrowserEvent };
  webRequest: {
    onBeforeRequest: BrowserEvent;
    onBeforeSendHeaders?: BrowserEvent;
    onHeadersReceived?: BrowserEvent;
    onErrorOccurred?: BrowserEvent;
  };
  proxy?: { onRequest: BrowserEvent };
  privacy?: object;
  scripting?: object;
  dns?: object;
  publicSuffix?: PublicSuffixApi;
}

/** Subscribes to an event, if this browser has it. */
export function listen<Detail>(
  event: BrowserEvent | undefined,
  listener: (detail: Detail) => unknown,
  ...options: unknown[]
): void {
  event?.addListener(listener as never, ...(options as never[]));
}
