// Follows a person through one site: its pages, its frames, and the windows that it opens.

import { followGestures, type Gesture, sameSite } from "foxpaw";
import { awake } from "../base/serve.ts";

/**
 * Resolves when `signal` aborts, or when the tab is closed or leaves the site. One that `roams` follows each tab that
 * comes to the front of its window, on any site.
 */
export async function followSite(
  tabId: number,
  hear: (gesture: Gesture) => unknown,
  { signal: given, roams, ...options }: Parameters<typeof followGestures>[2] & { roams?: boolean },
): Promise<void> {
  const { url: start = "", windowId: home } = await browser.tabs.get(tabId);
  const [stopper, followed] = [
    new AbortController(),
    new Map<number, { leave: AbortController; done: Promise<void> }>(),
  ];
  const signal = AbortSignal.any([given, stopper.signal]);
  const isOwn = (url: string): boolean => roams || sameSite(start, url) || url.startsWith("about:");
  let last: Gesture | undefined;
  function tell(gesture: Gesture): void {
    if (!isOwn(gesture.page.url)) return;
    last = gesture;
    hear(gesture);
  }
  // Only foxlend may know of downloads. foxpaw goes by a link's own markup.
  const onFile = ({ url, referrer }: browser.downloads.DownloadItem): unknown =>
    last && isOwn(referrer || url.replace(/^blob:/, "")) && hear({ ...last, kind: "download", nodes: [], typed: [] });
  function follow(id: number): Promise<void> {
    const leave = new AbortController();
    const done = followGestures(id, tell, {
      ...options,
      signal: AbortSignal.any([signal, leave.signal]),
    });
    followed.set(id, { leave, done });
    return done;
  }
  const onUpdated = (
    id: number,
    { url }: { url?: string | undefined },
    { openerTabId = -1 }: browser.tabs.Tab,
  ): void => {
    if (url && !isOwn(url)) followed.get(id)?.leave.abort();
    else if (url?.startsWith("http") && !followed.has(id) && (followed.has(openerTabId) || popups.has(id))) follow(id);
  };
  // Firefox names no opener for a tab in a window of its own.
  const popups = new Set<number>();
  const onCreated = async ({ id = -1, windowId = -1 }: browser.tabs.Tab): Promise<void> => {
    if ((await browser.windows.get(windowId)).type !== "popup") return;
    const tab = await browser.tabs.get(id);
    popups.add(id);
    onUpdated(id, tab, tab);
  };
  const onActivated = ({ tabId: id, windowId }: browser.tabs._OnActivatedActiveInfo): unknown =>
    roams && windowId === home && !followed.has(id) && follow(id);
  browser.tabs.onActivated.addListener(onActivated);
  browser.tabs.onUpdated.addListener(onUpdated);
  browser.tabs.onCreated.addListener(onCreated);
  browser.downloads?.onCreated.addListener(onFile);
  await awake(follow(tabId)).finally(() => {
    stopper.abort();
    browser.tabs.onActivated.removeListener(onActivated);
    browser.tabs.onUpdated.removeListener(onUpdated);
    browser.tabs.onCreated.removeListener(onCreated);
    browser.downloads?.onCreated.removeListener(onFile);
  });
  await Promise.all([...followed.values()].map(({ done }) => done));
}
