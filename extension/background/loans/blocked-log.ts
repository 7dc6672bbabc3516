// What each loan's fence has stopped, by host. A query or a fragment, where a page puts what it tries to leak, is
// never kept.

import type { BlockReason } from "foxlend";
import { changed, onChanged } from "../base/serve.ts";
import { lender } from "./lender.ts";

export interface BlockedHost {
  loanId: string;
  /** With its port, where that is not the usual one. */
  host: string;
  count: number;
  reason: BlockReason;
  /** The latest requests, such as `image /pixel.gif`. */
  requests: string[];
}

const HOSTS_KEPT = 200;
const REQUESTS_KEPT = 8;

let isSaved = true;
/** Kept in session storage, as the background page may be unloaded during a loan. */
const log: Promise<BlockedHost[]> = browser.storage.session.get("blocked").then((kept) => kept.blocked ?? []);

export const blocked = (): Promise<BlockedHost[]> => log;

async function edit(change: (hosts: BlockedHost[]) => unknown): Promise<void> {
  change(await log);
  isSaved = false;
  changed();
}

lender.onBlocked.addListener(({ loanId, url, type, reason }) =>
  edit((hosts) => {
    const { host = "", pathname = "" } = URL.parse(url) ?? {};
    const known = hosts.find((entry) => entry.loanId === loanId && entry.host === host);
    const entry = known ?? { loanId, host, count: 0, reason, requests: [] };
    const request = `${type} ${pathname.slice(0, 80)}`;
    const requests = [...entry.requests.filter((other) => other !== request), request].slice(-REQUESTS_KEPT);
    Object.assign(entry, { count: entry.count + 1, reason, requests });
    if (!known) hosts.splice(0, hosts.push(entry) - HOSTS_KEPT);
  }),
);

lender.onRevoked.addListener(({ loan }) =>
  edit((hosts) => hosts.splice(0, hosts.length, ...hosts.filter(({ loanId }) => loanId !== loan.id))),
);

onChanged(async () => {
  if (isSaved) return;
  isSaved = true;
  await browser.storage.session.set({ blocked: await log });
});
