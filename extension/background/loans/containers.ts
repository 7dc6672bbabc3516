// The containers that agents hold. Each is on record, so that one which outlives its agent, as when Firefox is
// closed, is ended at the next start.

import { settings } from "../base/settings.ts";
import { associatedStore, canAssociate } from "../base/tabs.ts";
import { lender, wire } from "./lender.ts";
import { guardNetwork } from "./nearby.ts";

/** A loan's container, or a clean one that holds no login. */
export interface Container {
  store: string;
  loanId?: string;
}

const PREFIX = "agent-container:";

/** Each container, with the functions that end its guards. */
const held = new Map<string, (() => void)[]>();
export const isAgents = (store: string): boolean => held.has(store);

/** Firefox would load a site that the user has tied to a container with that container's login, whoever asks. */
async function keepInside(request: browser.webRequest._OnBeforeRequestDetails): Promise<{ cancel: boolean }> {
  const { cookieStoreId: store = "" } = await browser.tabs.get(request.tabId).catch(() => request);
  // After a redirect, the request still claims to be from the container that it began in.
  return { cancel: held.has(store) && store !== ((await associatedStore(request.url)) ?? request.cookieStoreId) };
}

export async function hold(container: Container): Promise<Container> {
  const { store, loanId } = container;
  held.set(store, loanId || settings.throwaway ? [] : [wire.sendOnce(store), guardNetwork(store)]);
  const filter: browser.webRequest.RequestFilter = { urls: ["<all_urls>"], types: ["main_frame"] };
  // A loan's own fence does the same.
  if (canAssociate && !container.loanId && !settings.throwaway)
    browser.webRequest.onBeforeRequest.addListener(keepInside, filter, ["blocking"]);
  await browser.storage.local.set({ [PREFIX + container.store]: container });
  return container;
}

export async function makeClean(): Promise<Container> {
  const made = await browser.contextualIdentities.create({
    name: "Agent · signed out",
    color: "toolbar",
    icon: "fingerprint",
  });
  if (settings.scope) wire.confine(made.cookieStoreId, settings.scope);
  return hold({ store: made.cookieStoreId });
}

/** Its cookies and storage go with it. */
export async function removeContainer(store: string): Promise<void> {
  if (!(await browser.contextualIdentities.get(store).catch(() => undefined))) return;
  await browser.tabs.remove((await browser.tabs.query({ cookieStoreId: store })).map(({ id = -1 }) => id));
  await browser.contextualIdentities.remove(store);
}

export async function release({ store, loanId }: Container): Promise<void> {
  await (loanId ? lender.revoke(loanId) : removeContainer(store));
  wire.confine(store, undefined);
  await browser.storage.local.remove(PREFIX + store);
  for (const end of held.get(store) ?? []) end();
  held.delete(store);
  if (held.size === 0) browser.webRequest.onBeforeRequest.removeListener(keepInside);
}

export async function endLeftovers(): Promise<unknown> {
  const keys = (await browser.storage.local.getKeys()).filter((key) => key.startsWith(PREFIX));
  const kept = Object.entries(await browser.storage.local.get(keys));
  return Promise.allSettled(kept.map(([, container]) => release(container)));
}
