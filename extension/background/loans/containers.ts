// The containers that agents hold. Each is on record, so that one which outlives its agent, as when Firefox is
// closed, is ended at the next start.

import { lender, wire } from "./lender.ts";
import { settings } from "../base/settings.ts";

/** A loan's container, or a clean one that holds no login. */
export interface Container {
  store: string;
  loanId?: string;
}

const PREFIX = "agent-container:";

const held = new Set<string>();
export const isAgents = (store: string): boolean => held.has(store);

export async function hold(container: Container): Promise<Container> {
  held.add(container.store);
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

export async function release({ store, loanId }: Container): Promise<void> {
  if (loanId) await lender.revoke(loanId);
  else if (await browser.contextualIdentities.get(store).catch(() => undefined)) {
    await browser.tabs.remove((await browser.tabs.query({ cookieStoreId: store })).map(({ id = -1 }) => id));
    await browser.contextualIdentities.remove(store);
  }
  wire.confine(store, undefined);
  await browser.storage.local.remove(PREFIX + store);
  held.delete(store);
}

export async function endLeftovers(): Promise<unknown> {
  const keys = (await browser.storage.local.getKeys()).filter((key) => key.startsWith(PREFIX));
  const kept = Object.entries(await browser.storage.local.get(keys));
  return Promise.allSettled(kept.map(([, container]) => release(container)));
}
