// Firefox opens a tab in the window in front, and refuses if that is a private one, which can hold no container.

import type { BrowserLike } from "./browser.ts";

export interface TabTerms {
  url: string;
  cookieStoreId: string;
  active: boolean;
}

/** Opens a container's tab in an ordinary window, and makes one if there is none. */
export async function openTab(api: BrowserLike, terms: TabTerms): Promise<browser.tabs.Tab> {
  const { tabs, windows } = api as unknown as typeof browser;
  try {
    return await tabs.create(terms);
  } catch (error) {
    const all = await windows?.getAll({ windowTypes: ["normal"] });
    const ordinary = all?.filter(({ incognito }) => !incognito);
    if (!ordinary || (all.length > 0 && ordinary.length === all.length)) throw error;
    const { id: windowId = -1 } = ordinary[0] ?? (await windows.create({ focused: terms.active }));
    return tabs.create({ ...terms, windowId });
  }
}
