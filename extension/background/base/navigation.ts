// Loads a page afresh in a tab, and says when it can be read.

import { createTab } from "./tabs.ts";

const LOAD_MS = 30_000;
/** How long a page that can be read gets to finish loading. */
const FINISH_MS = 3000;
/** How often a tab may claim to be idle, with no new page, before the load fails. A busy machine asks less often. */
const IDLE_LOOKS = 100;
/** A page that is busy, or shows a dialog, does not answer. */
const ANSWER_MS = 1000;
/** Firefox gives an idle process to the next page of its site for a moment. */
const PROCESS_END_MS = 1000;

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

interface Seen {
  born: number;
  state: DocumentReadyState;
  url: string;
}

async function look(tabId: number): Promise<Seen | undefined> {
  const func = (): Seen => ({ born: performance.timeOrigin, state: document.readyState, url: location.href });
  const looking = browser.scripting.executeScript({ target: { tabId }, func, injectImmediately: true });
  return (await looking.catch(() => undefined))?.[0]?.result;
}

const soon = (looking: Promise<Seen | undefined>): Promise<Seen | undefined> =>
  Promise.race([looking, pause(ANSWER_MS).then(() => undefined)]);

/** Waits for a web page that is not an old one, and gives its address. */
export async function arrival(
  tabId: number,
  url: string,
  signal: AbortSignal,
  isOld: (seen: Seen) => boolean = () => false,
): Promise<string> {
  const start = performance.now();
  for (let [idle, seenAt] = [0, Number.POSITIVE_INFINITY]; ; await pause(10)) {
    signal.throwIfAborted();
    const [{ status }, seen] = await Promise.all([browser.tabs.get(tabId), soon(look(tabId))]).catch(() => {
      throw new Error("the tab was closed");
    });
    const now = performance.now();
    if (seen?.url.startsWith("http") && !isOld(seen) && seen.state !== "loading") {
      seenAt = Math.min(seenAt, now);
      if (seen.state === "complete" || now - seenAt > FINISH_MS) return seen.url;
    }
    idle = status === "loading" || seenAt <= now ? 0 : idle + 1;
    if (idle > IDLE_LOOKS || now - start > LOAD_MS) {
      const why = idle > IDLE_LOOKS ? "it did not answer with a page, or it is blocked" : "it took over 30 s";
      throw new Error(`could not open ${new URL(url).origin}: ${why}`);
    }
  }
}

/** Gives the address that the tab ends up at. Nothing that was typed into the last page carries over. */
export async function load(tabId: number, url: string, signal: AbortSignal): Promise<string> {
  // However late the old page answers this, it does so before it answers any later look.
  let before: Seen | undefined;
  const isOld = (seen: Seen | undefined): boolean => seen?.born === before?.born;
  await soon(look(tabId).then((seen) => (before = seen)));
  if (url.includes("#") && (await browser.tabs.get(tabId)).url?.split("#")[0] === url.split("#")[0]) {
    // Firefox would only scroll.
    await browser.tabs.update(tabId, { url: "about:blank", loadReplace: true });
    for (let tries = 0; tries < 200 && isOld(await soon(look(tabId))); tries++) await pause(10);
  }
  await browser.tabs.update(tabId, { url, loadReplace: true });
  return arrival(tabId, url, signal, isOld);
}

/** Ends the process behind a tab, if no other tab uses it. The tab keeps its id and its session storage. */
export async function refresh(tabId: number, url: string, signal: AbortSignal): Promise<void> {
  // Firefox loads the tab's last page again, so that must not be the answer to a form.
  await load(tabId, url, signal);
  const { active, windowId } = await browser.tabs.get(tabId);
  // The tab in front cannot be unloaded.
  const cover = active ? await browser.tabs.create({ url: "about:blank", windowId }) : undefined;
  await browser.tabs.discard(tabId);
  await pause(PROCESS_END_MS);
  await (cover ? browser.tabs.update(tabId, { active }) : browser.tabs.reload(tabId));
  if (cover) await browser.tabs.remove(cover.id ?? -1);
  await arrival(tabId, url, signal);
}

/** Opens a page in a new tab, and gives the tab once it can be read. */
export async function openTab(
  url: string,
  store: string | undefined,
  active: boolean,
  signal: AbortSignal,
): Promise<number> {
  const id = await createTab(url, store, active);
  await arrival(id, url, signal).catch(async (error) => {
    await browser.tabs.remove(id).catch(() => undefined);
    throw error;
  });
  return id;
}
