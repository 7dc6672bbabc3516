// What the sidebar shows of the background page and of the browser, kept current.

import { useEffect, useState } from "preact/hooks";
import { type Answer, call, lends } from "./background.ts";

/** The web page in front. */
export interface Front {
  id: number;
  url: string;
  host: string;
  store: string | undefined;
  isLoaded: boolean;
  isPrivate: boolean;
}

export interface World {
  front: Front | undefined;
  hasAccess: boolean;
  questions: Answer<"questions">;
  run: Answer<"runView">;
  showing: Answer<"showing">;
  historyRevision: number;
  sheet: Answer<"sheetView">;
  recipes: Answer<"recipeView"> | undefined;
  jobs: Answer<"jobView"> | undefined;
  model: Answer<"modelView">;
  /** Why the stored sheet, the loans or the model cannot be read. */
  modelError: string | undefined;
  sheetError: string | undefined;
  loanError: string | undefined;
  loans: Answer<"loans">;
  blocked: Answer<"blocked">;
  bridge: Answer<"bridge"> | undefined;
}

export const ALL_SITES = { origins: ["<all_urls>"] };

async function frontOf(): Promise<Front | undefined> {
  // In a window of its own, this page follows the tab that was last in front elsewhere.
  const own = await browser.tabs.getCurrent();
  const tabs = await browser.tabs.query(own ? { active: true } : { active: true, currentWindow: true });
  const [tab] = tabs.filter(({ id }) => id !== own?.id).sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  if (tab?.id === undefined || !tab.url?.startsWith("http")) return undefined;
  const { id, url, cookieStoreId: store, incognito: isPrivate, status } = tab;
  return { id, url, store, isPrivate, host: new URL(url).host, isLoaded: status === "complete" };
}

async function look(): Promise<World> {
  const errors: Pick<World, "sheetError" | "loanError" | "modelError"> = {
    modelError: undefined,
    sheetError: undefined,
    loanError: undefined,
  };
  const noting = (key: keyof typeof errors) => (error: Error) => void Object.assign(errors, { [key]: error.message });
  const [
    front,
    hasAccess,
    questions,
    run,
    showing,
    historyRevision,
    sheet,
    recipes,
    model,
    loans = [],
    blocked = [],
    bridge,
    jobs,
  ] = await Promise.all([
    frontOf(),
    browser.permissions.contains(ALL_SITES),
    call("questions"),
    call("runView"),
    call("showing"),
    call("historyRevision"),
    call("sheetView").catch(noting("sheetError")),
    call("recipeView").catch(() => undefined),
    call("modelView").catch(noting("modelError")),
    lends ? call("loans").catch(noting("loanError")) : undefined,
    lends ? call("blocked") : undefined,
    lends ? call("bridge") : undefined,
    lends ? call("jobView") : undefined,
  ]);
  return {
    front,
    hasAccess,
    questions,
    run,
    showing,
    historyRevision,
    sheet,
    recipes,
    model,
    loans,
    blocked,
    bridge,
    jobs,
    ...errors,
  };
}

export function useWorld(): World | undefined {
  const [world, setWorld] = useState<World>();
  useEffect(() => {
    let [isLooking, isStale] = [false, false];
    const refresh = (): void => {
      isStale = isLooking;
      if (isLooking) return;
      isLooking = true;
      look()
        .then(setWorld)
        .finally(() => {
          isLooking = false;
          if (isStale) refresh();
        });
    };
    const { tabs, permissions, runtime } = browser;
    for (const event of [tabs.onActivated, tabs.onUpdated, permissions.onAdded, permissions.onRemoved])
      event.addListener(refresh);
    runtime.onMessage.addListener((message) => void (message === "changed" && refresh()));
    if (lends) call("connect");
    refresh();
  }, []);
  return world;
}

export async function bringForward(tabId: number): Promise<void> {
  const { windowId = -1 } = await browser.tabs.update(tabId, { active: true });
  await browser.windows.update(windowId, { focused: true });
}
