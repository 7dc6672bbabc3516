// What waits for a person. Each yes goes through foxgate: it covers exactly what was shown, once.

import { type Action, createFoxgate, type Scope, visibleValue } from "foxgate";
import type { HeldWrite } from "foxlend";
import {
  effectsOf,
  json,
  type Outlook,
  type Press,
  type Settling,
  type Suggestion,
  type Summary,
  type Target,
} from "./core.ts";
import { changed, onChanged } from "./serve.ts";
import { settings } from "./settings.ts";

/** What lending a site would copy. */
export interface Survey {
  target: Target;
  site: string;
  /** The container that holds the login. */
  from: string;
  /** The extension is a temporary add-on, which Firefox removes at exit with no chance to end a loan. */
  isTemporary: boolean;
  cookies: number;
  /** Keys and databases. Absent where the user has no tab of the site open. */
  storage?: { keys: number; databases: number } | undefined;
  hosts: Suggestion[];
}

/** The terms of a loan that a person may change. */
export interface Terms {
  scope: Scope;
  minutes: number;
  allow: string[];
  assets: string[];
  storage: boolean;
}

/** `by` is the name that an agent gives itself. */
export type Subject = { by?: string | undefined; url: string } & (
  | { kind: "press"; press: Press; effects: string[]; drafts: string[]; tabId: number }
  | { kind: "rows"; file: string; count: number; presses: string[]; outlook: Outlook }
  | { kind: "recipe"; recipe: Summary }
  | {
      kind: "job";
      job: Summary;
      /** For each of its sites, what would be copied, and the hosts that may serve its assets. */
      surveys: Survey[];
      assets: string[][];
      given: { label: string; value: string }[];
      /** The times at which it is to run by itself. */
      when?: string;
      settle?: Settling | undefined;
    }
  | { kind: "again"; file: string; count: number }
  | { kind: "loan"; reason: string; survey: Survey; terms: Terms }
  | { kind: "hosts"; reason: string; allow: string[]; assets: string[] }
  | { kind: "scope"; reason: string; held: Scope; scope: Scope }
  | { kind: "write"; writes: HeldWrite[] }
  | { kind: "misfit"; misfit: string; tabId: number }
  | { kind: "model"; site: string; host: string }
  | { kind: "clean" }
  | { kind: "nearby" }
  | { kind: "person"; needs: string; tabId: number }
);

export type Question = Subject & { id: string };

/** A yes. For a loan, it has the terms as the person left them. */
export interface Consent {
  terms?: Terms | undefined;
  /** For a held request: make a rule of it. */
  always?: boolean | undefined;
}

const PATIENCE_MS = 10 * 60_000;
/** An agent must not be able to bury a question under others. */
const MOST_OPEN = 12;

const open = new Map<string, { question: Question; settle(consent: Consent | undefined): void }>();

export const questions = (): Question[] => [...open.values()].map(({ question }) => question);

export const answer = (id: string, yes: boolean, terms?: Terms, always?: boolean): void =>
  open.get(id)?.settle(yes ? { terms, always } : undefined);

export function notify(id: string, title: string, message: string): void {
  browser.notifications?.create(id, { type: "basic", iconUrl: "icon.svg", title, message }).catch(() => undefined);
}

/** Spells out characters that could hide or reorder what a person reads. */
const legible = (subject: Subject): Subject =>
  JSON.parse(JSON.stringify(subject), (_, part) => (typeof part === "string" && part ? visibleValue(part) : part));

function hear(question: Question, signal: AbortSignal): Promise<Consent | undefined> {
  const { promise, resolve } = Promise.withResolvers<Consent | undefined>();
  const refuse = (): void => resolve(undefined);
  const timer = setTimeout(refuse, PATIENCE_MS);
  signal.addEventListener("abort", refuse);
  if (signal.aborted) refuse();
  open.set(question.id, { question, settle: resolve });
  const { host } = new URL(question.url);
  if (question.kind === "write")
    notify(question.id, "A lent page wants to write", `It is on ${host}. Click to answer.`);
  else if (question.by || question.kind === "nearby")
    notify(question.id, "An agent needs you", `It asks about ${host}. Click to answer.`);
  changed();
  return promise.finally(() => {
    clearTimeout(timer);
    signal.removeEventListener("abort", refuse);
    open.delete(question.id);
    browser.notifications?.clear(question.id);
    changed();
  });
}

/** Waits for a yes. A no, ten minutes of silence and an abort all give `undefined`. */
export async function ask(subject: Subject, signal: AbortSignal): Promise<Consent | undefined> {
  if (settings.throwaway) return subject.kind === "person" || subject.kind === "misfit" ? undefined : {};
  if (open.size >= MOST_OPEN) throw new Error("too many questions are waiting for the user");
  // foxgate names no IPv6 address.
  const domain = new URL(subject.url).hostname.replace(/^\[.*/, "ipv6.invalid");
  // A plan's list of writes may be longer than what foxgate takes as arguments.
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(subject)));
  const action: Action = {
    tool: subject.kind,
    scope: "submit",
    domain,
    args: { shown: new Uint8Array(digest).toHex() },
  };
  const { gate, host } = createFoxgate({ tools: { [subject.kind]: "submit" }, requestTtlMs: PATIENCE_MS });
  await host.addGrant({ scope: "submit", domains: [domain], approval: "always", maxUses: 1 });
  const ruling = await gate.check(action);
  if (ruling.decision !== "ask")
    throw new Error(`it cannot be put to the user: ${"message" in ruling && ruling.message}`);
  const consent = await hear({ ...legible(subject), id: ruling.requestId }, signal);
  if (!consent || signal.aborted) return undefined;
  return (await gate.redeem(await host.approve(ruling.requestId), action)).decision === "allow" ? consent : undefined;
}

export interface Occasion {
  tabId: number;
  signal: AbortSignal;
  /** The form's previews and autosaves that a yes lets through. */
  drafts?: string[] | undefined;
  by?: string | undefined;
}

export const askAboutPress = async (press: Press, { tabId, signal, drafts = [], by }: Occasion): Promise<boolean> =>
  Boolean(
    await ask({ kind: "press", url: press.url, press, effects: effectsOf(json(press)), drafts, tabId, by }, signal),
  );

/** The toolbar badge calls for a waiting question, and otherwise shows `count`. */
export function showBadge(count: () => Promise<number | string>): void {
  onChanged(async () => {
    const text = open.size > 0 ? "!" : String((await count()) || "");
    browser.action.setBadgeBackgroundColor({ color: open.size > 0 ? "#c50042" : "#592acb" });
    browser.action.setBadgeText({ text });
  });
  changed();
}
