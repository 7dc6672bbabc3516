// A loan's scope as foxgate grants. A grant covers one scope only, so each lower scope gets one of its own.

import { createFoxgate, type Grant, type GrantInput, type Scope, storageAreaStore } from "foxgate";
import { type Loan, withDefaultRule } from "foxlend";
import { ready, scopesBelow } from "../base/core.ts";
import { settings } from "../base/settings.ts";

const TOOLS: Record<Scope, string> = { read: "read_page", fill: "fill_form", submit: "send_form", pay: "pay" };

export const publicSuffix = withDefaultRule(
  (browser as unknown as { publicSuffix: Parameters<typeof withDefaultRule>[0] }).publicSuffix,
);
let made: ReturnType<typeof createFoxgate> | undefined;
/** Made when it is first needed, as that compiles its wasm. */
const foxgate = (): ReturnType<typeof createFoxgate> =>
  (made ??= createFoxgate({
    // No price can be read off a page, so a loan's grant has no cap: each payment is put to the user.
    tools: {
      read_page: "read",
      fill_form: "fill",
      send_form: "submit",
      pay: { scope: "pay", amount: () => ({ value: 0, currency: "XXX" }) },
    },
    store: storageAreaStore(browser.storage.local),
    publicSuffix,
  }));

const isLoans = ({ tools }: Grant): boolean => !tools;
const keyOf = ({ scope, domains, expiresAt }: GrantInput): string => JSON.stringify([scope, domains, expiresAt]);

async function matchLowerGrants(): Promise<void> {
  await ready;
  const { host } = foxgate();
  const all = await host.grants();
  const lower = ({ scope: held, domains, expiresAt }: Grant): GrantInput[] =>
    scopesBelow(held).map((scope) => ({ scope, domains, ...(expiresAt && { expiresAt }), tools: [TOOLS[scope]] }));
  const live = all.filter((grant) => isLoans(grant) && (grant.expiresAt ?? 0) > Date.now());
  const missing = new Map(live.flatMap(lower).map((terms) => [keyOf(terms), terms]));
  for (const grant of all) if (!isLoans(grant) && !missing.delete(keyOf(grant))) await host.revokeGrant(grant.id);
  for (const terms of missing.values()) await host.addGrant({ ...terms, approval: "never" });
}

// A throwaway profile starts with no grant.
let last: Promise<unknown> = settings.throwaway ? Promise.resolve() : matchLowerGrants().catch(() => undefined);
function thenMatched<Result>(change: () => Promise<Result>): Promise<Result> {
  const result = last.then(change);
  last = result.then(matchLowerGrants).catch(() => undefined);
  return last.then(() => result);
}

/** The lender's side of the gate. A press is approved in `questions.ts`, so these grants ask for nothing more. */
export const grantHost = {
  addGrant: (terms: GrantInput): Promise<Grant> =>
    thenMatched(() => foxgate().host.addGrant({ ...terms, approval: "never" })),
  revokeGrant: (id: string): Promise<boolean> => thenMatched(() => foxgate().host.revokeGrant(id)),
  grants: async (): Promise<Grant[]> => (await foxgate().host.grants()).filter(isLoans),
};

/** Why the gate denies a loan's site this scope, if it does. */
export async function denial({ domain }: Loan, scope: Scope): Promise<string | undefined> {
  await last;
  const ruling = await foxgate().gate.check({
    tool: TOOLS[scope],
    scope,
    domain: domain.replace(/:\d+$/, ""),
    args: {},
  });
  return ruling.decision === "deny" ? `the gate does not allow it: ${ruling.message}` : undefined;
}
