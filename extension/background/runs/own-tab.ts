// Finds a tab of the user's own for a run that has a first page.

import { sameSite } from "foxpaw";
import { load, openTab } from "../base/navigation.ts";
import { associatedStore } from "../base/tabs.ts";
import { exclusively } from "./bound-run.ts";

/** Shows `url` in the tab in front if that is on its site, and else in a new tab of the same container. */
export async function tabAt(url: string, offered: number | undefined, signal: AbortSignal): Promise<number> {
  const tab = offered === undefined ? undefined : await browser.tabs.get(offered).catch(() => undefined);
  if (tab?.id === undefined || !sameSite(url, tab.url ?? "")) {
    // A private window that shows another site is unlikely to be signed in to this one.
    const store = (await associatedStore(url)) ?? (tab?.incognito ? undefined : tab?.cookieStoreId);
    return openTab(url, store, true, signal);
  }
  await exclusively(tab.id, () => load(tab.id ?? -1, url, signal));
  return tab.id;
}
