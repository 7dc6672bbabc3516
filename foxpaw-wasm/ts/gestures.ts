// Follows what a person does in a tab, through its page loads and in its frames.

import { core, json } from "./core.ts";
import callPage from "./page/call.page.ts";
import installPage from "./page/install.page.ts";
import type { Call, GestureMessage } from "./page/protocol.ts";
import type { Snapshot } from "./page-data.ts";

/** Something that a person did, and its frame as it was just before. A password's text is never in it. */
export interface Gesture {
  /** `drop` says that the last press has been a drag, and `download` that it brings a file. */
  kind: "look" | "press" | "enter" | "drop" | "download" | "copy";
  /** What has been copied. */
  text?: string;
  /** The nodes that it has hit, innermost first. */
  nodes: number[];
  /** The fields that have been typed or chosen in since the last one, with their whole texts. */
  typed: { node: number; before?: string | undefined; value?: string | undefined }[];
  page: Snapshot;
}

export interface GestureOptions {
  /** What a bar on the page says while it is being followed. */
  notice: string;
  /** Keep each click from the page, so that a person can point at a control without pressing it. */
  points?: boolean;
  signal: AbortSignal;
}

/** A page that has loaded is followed within this time. One that hears nothing for long stops by itself. */
const RENEW_MS = 100;

/** Tells of each gesture until `signal` aborts or the tab is closed, and then resolves. */
export async function followGestures(
  tabId: number,
  hear: (gesture: Gesture) => unknown,
  { notice, points, signal }: GestureOptions,
): Promise<void> {
  const token = crypto.randomUUID();
  const listener = (message: Partial<GestureMessage> | undefined, sender: browser.runtime.MessageSender): undefined => {
    if (message?.token !== token || sender.tab?.id !== tabId) return;
    const { token: _, report, ...gesture } = message as GestureMessage;
    const frame = { ...report.frame, frameId: 0, documentId: report.frame.key.split(".")[0] };
    hear({ ...gesture, page: JSON.parse(core().snapshot(`[{"frame":${json(frame)},${report.body.slice(1)}]`)) });
  };
  const inject = (
    func: typeof callPage,
    call: Call,
    target: object,
  ): Promise<{ frameId: number; result?: unknown }[]> =>
    browser.scripting
      .executeScript({ target: { tabId, ...target }, func: func as never, args: [call], injectImmediately: true })
      .catch(() => []);
  async function tell(call: Call): Promise<void> {
    const bare = (await inject(callPage, call, { allFrames: true })).filter((frame) => frame && !frame.result);
    await Promise.all(bare.map(({ frameId }) => inject(installPage, call, { frameIds: [frameId] })));
  }
  const pause = (ms: number): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, ms));
  // A frame that shows a dialog, or is being replaced, does not answer.
  const briefly = (call: Call): Promise<unknown> => Promise.race([tell(call), pause(5 * RENEW_MS)]);
  browser.runtime.onMessage.addListener(listener);
  while (!signal.aborted && (await browser.tabs.get(tabId).catch(() => undefined)))
    await briefly({ op: "follow", terms: { token, notice, points } }).then(() => pause(RENEW_MS));
  await briefly({ op: "follow" });
  browser.runtime.onMessage.removeListener(listener);
}
