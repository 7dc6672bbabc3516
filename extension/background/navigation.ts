// Loads a page afresh in a tab, and says when it can be read.

const LOAD_MS = 30_000;
/** How long a page that can be read gets to finish loading. */
const FINISH_MS = 3000;
/** How long a tab may claim to be idle, with no new page, before the load counts as failed. */
const IDLE_MS = 1500;

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

interface Seen {
  born: number;
  state: DocumentReadyState;
  url: string;
}

async function look(tabId: number): Promise<Seen | undefined> {
  const func = (): Seen => ({ born: performance.timeOrigin, state: document.readyState, url: location.href });
  const looking = browser.scripting.executeScript({ target: { tabId }, func, injectImmediately: true });
  // A page that shows a dialog does not answer.
  return (await Promise.race([looking, pause(1000)]).catch(() => undefined))?.[0]?.result;
}

/** Waits for a web page other than `before`, and gives its address. */
export async function arrival(tabId: number, url: string, signal: AbortSignal, before?: Seen): Promise<string> {
  const start = performance.now();
  for (let [busyAt, seenAt] = [start, Number.POSITIVE_INFINITY]; ; await pause(10)) {
    signal.throwIfAborted();
    const [{ status }, seen] = await Promise.all([browser.tabs.get(tabId), look(tabId)]).catch(() => {
      throw new Error("the tab was closed");
    });
    const now = performance.now();
    if (seen?.url.startsWith("http") && seen.born !== before?.born && seen.state !== "loading") {
      seenAt = Math.min(seenAt, now);
      if (seen.state === "complete" || now - seenAt > FINISH_MS) return seen.url;
    }
    if (status === "loading") busyAt = now;
    if (now - busyAt > IDLE_MS || now - start > LOAD_MS) {
      const why = status === "loading" ? "it took over 30 s" : "it did not answer with a page, or it is blocked";
      throw new Error(`could not open ${new URL(url).origin}: ${why}`);
    }
  }
}

/** Gives the address that the tab ends up at. Nothing that was typed into the last page carries over. */
export async function load(tabId: number, url: string, signal: AbortSignal): Promise<string> {
  const before = await look(tabId);
  if (url.includes("#") && before?.url.split("#")[0] === url.split("#")[0]) {
    // Firefox would only scroll.
    await browser.tabs.update(tabId, { url: "about:blank", loadReplace: true });
    for (let tries = 0; tries < 200 && (await look(tabId))?.born === before?.born; tries++) await pause(10);
  }
  await browser.tabs.update(tabId, { url, loadReplace: true });
  return arrival(tabId, url, signal, before);
}

/** Opens a page in a new tab, and gives the tab once it can be read. */
export async function openTab(
  url: string,
  store: string | undefined,
  active: boolean,
  signal: AbortSignal,
): Promise<number> {
  // Naming a container needs the `cookies` permission, which foxpaw alone does not have.
  const container = store && store !== "firefox-default" ? { cookieStoreId: store } : {};
  const { id = -1 } = await browser.tabs.create({ url, active, ...container }).catch(() => {
    throw new Error("no tab could be opened in its container, whose loan may have ended");
  });
  await arrival(id, url, signal).catch(async (error) => {
    await browser.tabs.remove(id).catch(() => undefined);
    throw error;
  });
  return id;
}
