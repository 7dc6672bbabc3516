// The background page of the foxlend extension.

import { createFoxgate, storageAreaStore } from "foxgate";
import { createFoxlend, type LendOptions, withDefaultRule } from "foxlend";
import { type RunResult, runTask } from "foxpaw";
import { serve } from "./serve.ts";

/** A blocked request, without the query or fragment in which a page would put what it tries to leak. */
export interface Blocked {
  loanId: string;
  url: string;
  type: string;
  reason: string;
}

const BLOCKED_KEPT = 200;

const { publicSuffix } = browser as unknown as { publicSuffix: Parameters<typeof withDefaultRule>[0] };
const { host } = createFoxgate({
  tools: { read_page: "read", fill_form: "fill", send_form: "submit" },
  store: storageAreaStore(browser.storage.local),
  publicSuffix: withDefaultRule(publicSuffix),
});

// Listeners must be added in the first turn, which leaves no time to read a setting. Whoever loads the extension
// may name another dead proxy in its manifest, as the demo does to keep its traffic on ports of its own.
const { deadProxy } = (browser.runtime.getManifest().browser_specific_settings ?? {}) as {
  deadProxy?: { host: string; port: number };
};
const lender = createFoxlend({ browser, host, deadProxy });

const blocked: Blocked[] = [];
lender.onBlocked.addListener(({ loanId, url, type, reason }) => {
  const { protocol = "", host = "", pathname = "" } = URL.parse(url) ?? {};
  blocked.push({ loanId, url: `${protocol}//${host}${pathname}`, type, reason });
  blocked.splice(0, blocked.length - BLOCKED_KEPT);
});

/** In a loan's tab, the loan's scope binds the run. */
async function run(tabId: number, goal: string): Promise<RunResult> {
  const { cookieStoreId } = await browser.tabs.get(tabId);
  const scope = (await lender.listLoans()).find((loan) => loan.cookieStoreId === cookieStoreId)?.scope;
  if (scope === "read") throw new Error("This loan is for reading only");
  return runTask(tabId, goal, {
    approve: ({ risk }) => scope !== "fill" && (scope !== "submit" || risk !== "spend money"),
  });
}

serve({
  run,
  lend: (options: LendOptions) => lender.lend(options),
  revoke: (id: string) => lender.revoke(id),
  loans: () => lender.listLoans(),
  blocked: async () => blocked,
});
