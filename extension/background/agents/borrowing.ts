// An agent's requests for a loan, a higher scope or more hosts. Only the user's answer in the sidebar grants any.

import { parsePattern } from "foxgate";
import type { Loan } from "foxlend";
import type { RequestLoan } from "../../generated/data.ts";
import { shortfall } from "../base/core.ts";
import { arrival } from "../base/navigation.ts";
import { ask } from "../base/questions.ts";
import { changed } from "../base/serve.ts";
import { settings } from "../base/settings.ts";
import { raise } from "../loans/bounds.ts";
import { publicSuffix } from "../loans/grants.ts";
import { lend, lender } from "../loans/lender.ts";
import { survey } from "../loans/survey.ts";
import type { Call } from "./agent.ts";

const REASON_CHARS = 300;
const MOST_HOSTS = 20;
const DAY_MINUTES = 1440;

/** Checks an entry, and spells it in ASCII, so that a look-alike letter cannot pass for another host's. */
function spelled(entry: string): string {
  const [port = ""] = /:\d+$/.exec(entry) ?? [];
  const { kind, host } = parsePattern(entry.slice(0, entry.length - port.length), publicSuffix);
  return `${kind === "subdomains" ? "*." : ""}${host}${port}`;
}

export async function requestLoan({ agent, signal, report }: Call, request: RequestLoan): Promise<Loan> {
  if (settings.throwaway) throw new Error("this is a throwaway Firefox, which has no login to lend");
  const { site, scope = "read", hosts = [], assetHosts = [] } = request;
  if (hosts.length + assetHosts.length > MOST_HOSTS) throw new Error(`ask for at most ${MOST_HOSTS} hosts at once`);
  const [allow, assets, minutes] = [
    hosts.map(spelled),
    assetHosts.map(spelled),
    Math.min(request.minutes ?? 15, DAY_MINUTES),
  ];
  const [by, reason] = [agent.name, (request.reason ?? "").slice(0, REASON_CHARS)];
  const denied = new Error("the user did not approve the request");
  report("Waiting for the user to answer in Firefox's sidebar", { waits: true });

  if (request.loan !== undefined) {
    const held = await agent.loan(request.loan);
    const [{ id, url }, hasHosts] = [held, allow.length + assets.length > 0];
    if (!hasHosts && !request.scope) throw new Error("name the scope that the loan should have, or more hosts");
    if (shortfall(held.scope, scope) && !(await raise(held, scope, { by, reason, signal }))) throw denied;
    if (hasHosts && !(await ask({ kind: "hosts", url, by, reason, allow, assets }, signal))) throw denied;
    for (const host of allow) await lender.allow(id, host);
    for (const host of assets) await lender.allow(id, host, { assets: true });
    changed();
    return agent.loan(id);
  }

  if (!site) throw new Error("name the site to borrow, or the loan to widen");
  const found = await survey(site);
  const terms = { scope, minutes, allow, assets, storage: false };
  const consent = await ask({ kind: "loan", url: found.target.url, by, reason, survey: found, terms }, signal);
  if (!consent) throw denied;
  const loan = await lend(found.target, found.from, consent.terms ?? terms);
  await agent.borrow(loan);
  // A first page that does not load, as when it leads to a blocked sign-on host, is for `blocked` to explain.
  await arrival(loan.tabId ?? -1, loan.url, signal).catch(() => undefined);
  if (!signal.aborted) return loan;
  await agent.end(loan.cookieStoreId ?? "");
  throw new Error("the request was cancelled");
}
