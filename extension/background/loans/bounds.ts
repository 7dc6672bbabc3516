// Holds a tab to its loan's scope: by the gate before each action, and by the wire after it.

import type { Scope } from "foxgate";
import type { Loan, Receipt } from "foxlend";
import { settle } from "foxpaw";
import { type Bounds, type Plea, UNBOUND } from "../base/bounds.ts";
import { shortfall } from "../base/core.ts";
import { ask } from "../base/questions.ts";
import { settings } from "../base/settings.ts";
import { note } from "./activity.ts";
import { wipeAutofill } from "./autofill.ts";
import { isAgents } from "./containers.ts";
import { denial } from "./grants.ts";
import { loanById, loanIn, rescope, wire } from "./lender.ts";

/** How long the end of a run waits for the answers to its writes. */
const ANSWERS_MS = 3000;

/** Asks the user for a higher scope. No other answer ever raises one. */
export async function raise(loan: Loan, scope: Scope, { by, reason, signal }: Plea): Promise<boolean> {
  const consent = await ask({ kind: "scope", url: loan.url, by, reason, held: loan.scope, scope }, signal);
  const now = consent && (await loanById(loan.id));
  if (now && shortfall(now.scope, scope)) await rescope(loan.id, scope);
  return Boolean(now);
}

function shortfallIn(id: string): Bounds["shortfall"] {
  /** The gate reads its store for each check, so a run asks it once for each grant and scope. */
  const denials = new Map<string, Promise<string | undefined>>();
  return async function check(needed: Scope, plea?: Plea): Promise<string | undefined> {
    const loan = await loanById(id);
    if (!loan) return "the loan has ended";
    const [why, key] = [shortfall(loan.scope, needed), `${loan.grantId} ${needed}`];
    if (why && plea && (await raise(loan, needed, plea))) return check(needed);
    if (!why && !denials.has(key)) denials.set(key, denial(loan, needed));
    const refusal = why ?? (await denials.get(key));
    if (refusal) note(id, { kind: "short", why: refusal });
    return refusal;
  };
}

function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<Result | undefined>();
  const giveUp = (): void => resolve(undefined);
  if (signal?.aborted) giveUp();
  signal?.addEventListener("abort", giveUp);
  work.then(resolve, reject);
  return promise.finally(() => signal?.removeEventListener("abort", giveUp));
}

/** `id` is the loan's, or that of a container which is only confined. */
function onWire(tabId: number, id: string, scope: Scope): Pick<Bounds, "begin" | "hear" | "end"> {
  const receipts = new Map<string, Receipt>();
  let since = Number.POSITIVE_INFINITY;
  const collect = (receipt: Receipt): unknown =>
    receipt.loanId === id &&
    receipt.at >= since &&
    [tabId, -1].includes(receipt.tabId) &&
    receipts.set(receipt.id, receipt);
  wire.onReceipt.addListener(collect);
  return {
    async begin(step) {
      const { postsOnLoad } = await wire.begin(tabId, step);
      since = Math.min(since, Date.now());
      return { follows: postsOnLoad || scope === "read" };
    },
    async hear(last, signal) {
      const changed = Boolean(await untilAborted(wire.settle(tabId, last ? ANSWERS_MS : 0), signal));
      if (changed) await settle(tabId);
      return { receipts: [...receipts.values()].sort((a, b) => a.at - b.at), changed };
    },
    end() {
      wire.onReceipt.removeListener(collect);
      wire.end(tabId);
    },
  };
}

function ofLoan(tabId: number, { id, scope, allow }: Loan): Bounds {
  return {
    ...onWire(tabId, id, scope),
    hosts: allow.map((entry) => entry.replace(/:\d+$/, "")),
    isHeld: true,
    trustsEdits: false,
    shortfall: shortfallIn(id),
    denied: (label) => note(id, { kind: "denied", label }),
  };
}

function ofConfined(tabId: number, store: string, scope: Scope): Bounds {
  return {
    ...UNBOUND,
    ...onWire(tabId, store, scope),
    isHeld: true,
    trustsEdits: !shortfall(scope, "submit"),
    shortfall: async (needed) => shortfall(scope, needed),
  };
}

const unconfined = new Set<string>();

/** Lets a throwaway Firefox sign in, which is a write, before its scope holds. */
export async function beforeScope<Result>(store: string, work: () => Promise<Result>): Promise<Result> {
  if (!settings.scope) return work();
  unconfined.add(store);
  wire.confine(store, "submit");
  return work().finally(() => {
    unconfined.delete(store);
    wire.confine(store, settings.scope);
  });
}

export async function boundsOf(tabId: number): Promise<Bounds> {
  const { cookieStoreId: store = "" } = await browser.tabs.get(tabId);
  const [loan, scope] = [await loanIn(store), unconfined.has(store) ? "submit" : settings.scope];
  const bounds = loan ? ofLoan(tabId, loan) : scope ? ofConfined(tabId, store, scope) : UNBOUND;
  if (!isAgents(store)) return bounds;
  return {
    ...bounds,
    async hear(last, signal) {
      const [heard, wasFilled] = await Promise.all([bounds.hear(last, signal), wipeAutofill(tabId)]);
      return { ...heard, changed: heard.changed || wasFilled };
    },
  };
}
