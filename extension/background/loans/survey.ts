// What lending a site would copy, in counts, and which other hosts its page needs.

import { loanPatterns, planCopy, siteOf } from "foxlend";
import { sameSite } from "foxpaw";
import { type Resource, suggest, targetOf } from "../base/core.ts";
import type { Survey } from "../base/questions.ts";
import { refuseIfAssociated } from "../base/tabs.ts";
import { isAgents } from "./containers.ts";
import { publicSuffix } from "./grants.ts";
import { cookiesIn, lender } from "./lender.ts";

interface Inventory {
  keys: number;
  databases: number;
  resources: Resource[];
}

/** Runs in the page. */
async function takeInventory(): Promise<Inventory> {
  const entries = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return {
    keys: localStorage.length + sessionStorage.length,
    databases: (await indexedDB.databases()).length,
    resources: entries.map(({ name, initiatorType }) => ({ url: name, initiator: initiatorType })),
  };
}

/** The user's own tab of the site: the chosen one, or else the one that they last looked at. */
async function tabOf(url: string, chosen: number | undefined): Promise<browser.tabs.Tab | undefined> {
  const [tabs, loans] = await Promise.all([browser.tabs.query({ discarded: false }), lender.listLoans()]);
  const isOwn = (store = ""): boolean =>
    !isAgents(store) && loans.every(({ cookieStoreId }) => cookieStoreId !== store);
  return tabs
    .filter((tab) => !tab.incognito && isOwn(tab.cookieStoreId) && sameSite(url, tab.url ?? ""))
    .sort(
      (a, b) => Number(b.id === chosen) - Number(a.id === chosen) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0),
    )[0];
}

/** `chosen` is the tab whose login is meant. */
export async function survey(site: string, chosen?: number): Promise<Survey> {
  const target = targetOf(site);
  const host = new URL(target.url).hostname;
  await refuseIfAssociated(target.url);
  const { id: tabId, cookieStoreId: from = "firefox-default" } = (await tabOf(target.url, chosen)) ?? {};
  const inspect = async (tabId: number): Promise<Inventory | undefined> =>
    (await browser.scripting.executeScript({ target: { tabId }, func: takeInventory }))[0]?.result;
  const [all, { resources = [], ...storage } = {}] = await Promise.all([
    cookiesIn(from),
    tabId === undefined ? undefined : inspect(tabId).catch(() => undefined),
  ]);
  const terms = {
    host,
    match: "site",
    allow: [],
    publicSuffix,
    storeId: "",
    now: Date.now(),
    endsAt: Date.now() + 1e6,
  } as const;
  const copied = target.local
    ? all.filter(({ domain }) => domain === host)
    : planCopy(all, { ...terms, patterns: loanPatterns(terms) }).set;
  return {
    target,
    from,
    isTemporary: (await browser.management.getSelf()).installType === "development",
    site: target.local ? target.domain : siteOf(host, publicSuffix),
    cookies: copied.length,
    storage: "keys" in storage ? (storage as Survey["storage"]) : undefined,
    hosts: suggest(target.url, resources),
  };
}
