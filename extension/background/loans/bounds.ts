// Holds a tab to its loan's scope: by the gate before each action, and by the wire after it.

import type { Scope } from "foxgate";
import type { Loan, Receipt } from "foxlend";
import { settle } from "foxpaw";
import { type Bounds, type Plea, UNBOUND } from "../base/bounds.ts";
import { shortfall } from "../base/core.ts";
import { pause } from "../base/navigation.ts";
import { ask } from "../base/questions.ts";
import { settings } from "../base/settings.ts";
import { note } from "./activity.ts";
import { wipeAutofill } from "./autofill.ts";
import { isAgents } from "./containers.ts";
import { denial } from "./grants.ts";
import { loanById, loanIn, rescope, wire } from "./lender.ts";

/** How long the end of a run waits for the answers to its writes. */
const ANSWERS_MS = 3000;

const UNPROMPTED_KEPT = 200;

/** What pages have sent by themselves, until the next run or action in their tab takes it into its result. */
const unprompted = new Map<string, Receipt>();
wire.onReceipt.addListener((receipt) => {
  if (receipt.step === undefined && (!receipt.status || unprompted.has(receipt.id)))
    unprompted.set(receipt.id, receipt);
  if (unprompted.size > UNPROMPTED_KEPT) unprompted.delete(unprompted.keys().next().value ?? "");
});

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
function onWire(tabId: number, id: string, scope: Scope): Pick<Bounds, "begin" | "drafts" | "hear" | "end"> {
  const [receipts, since] = [new Map<string, Receipt>(), Date.now()];
  const isOwn = (receipt: Receipt): boolean => receipt.loanId === id && [tabId, -1].includes(receipt.tabId);
  function collect(receipt: Receipt): void {
    if (!isOwn(receipt) || (receipt.at < since && receipt.step !== undefined)) return;
    receipts.set(receipt.id, receipt);
    unprompted.delete(receipt.id);
  }
  for (const receipt of unprompted.values()) collect(receipt);
  wire.onReceipt.addListener(collect);
  return {
    async begin(step) {
      const { postsOnLoad, released } = await wire.begin(tabId, step);
      if (released) await settle(tabId);
      return { follows: postsOnLoad || scope === "read", changed: released };
    },
    drafts: () => [...new Set(wire.state(tabId).drafts.map(({ method, url }) => `${method} ${new URL(url).pathname}`))],
    async hear(last, signal) {
      const changed = Boolean(await untilAborted(wire.settle(tabId, last ? ANSWERS_MS : 0), signal));
      if (changed) await settle(tabId);
      // Drafts that still wait are blocked now, so that the result has their receipts.
      if (last && wire.state(tabId).drafts.length > 0) {
        wire.end(tabId);
        await pause(0);
      }
      const { drafts, hasSocket: socket } = wire.state(tabId);
      return {
        receipts: [...receipts.values()].sort((a, b) => a.at - b.at),
        changed,
        drafts: drafts.length > 0,
        socket,
      };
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

/** A throwaway Firefox repeats no request anyway. */
const unheld = (tabId: number): Bounds => (settings.throwaway ? UNBOUND : { ...UNBOUND, end: wire.sendOnce(tabId) });

const unconfined = new Set<string>();

/** Lets a throwaway Firefox sign in, which is a write, before its scope holds. */
export async function beforeScope<Result>(store: string, work: () => Promise<Result>): Promise<Result> {
  if (!settings.scope) return work();
  unconfined.add(store);
  wire.confine(store, undefined);
  return work().finally(() => {
    unconfined.delete(store);
    wire.confine(store, settings.scope);
  });
}

export async function boundsOf(tabId: number): Promise<Bounds> {
  const { cookieStoreId: store = "" } = await browser.tabs.get(tabId);
  const [loan, scope] = [await loanIn(store), unconfined.has(store) ? undefined : settings.scope];
  const bounds = loan ? ofLoan(tabId, loan) : scope ? ofConfined(tabId, store, scope) : unheld(tabId);
  if (!isAgents(store)) return bounds;
  return {
    ...bounds,
    async hear(last, signal) {
      const [heard, wasFilled] = await Promise.all([bounds.hear(last, signal), wipeAutofill(tabId)]);
      return { ...heard, changed: heard.changed || wasFilled };
    },
  };
}
