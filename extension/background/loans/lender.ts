// The extension's lender, and the warnings about its loans.

import type { Scope } from "foxgate";
import { type AskAboutWrite, createFoxlend, type Loan, type Wire } from "foxlend";
import type { Target } from "../base/core.ts";
import { ask, notify, type Terms } from "../base/questions.ts";
import { changed } from "../base/serve.ts";
import { settings } from "../base/settings.ts";
import { createTab } from "../base/tabs.ts";
import { grantHost } from "./grants.ts";

export interface LoanView extends Loan {
  /** The agent that holds it. */
  holder?: string | undefined;
  /** The site has replaced a lent cookie. */
  rotated: boolean;
  /** When it starts to count as about to end. */
  warnAt: number;
}

const WARNING = "ending:";
const MINUTE = 60_000;

/** Agents' names, by loan. */
export const holders = new Map<string, string>();

const askTheUser: AskAboutWrite = async (write, signal, others) => {
  const [writes, url] = [[write, ...others], write.url.replace(/^ws/, "http")];
  const consent = await ask({ kind: "write", url, by: holders.get(write.loanId), writes }, signal);
  return writes.map(() => (consent ? (consent.always ? "always" : "once") : "no"));
};

/** Nobody can be asked. With `submit`, the address that a command names is loaded, as each of its presses is made. */
const allowVisits: AskAboutWrite = async ({ method, type, step }) => {
  if (method !== "GET" || type !== "main_frame" || step !== undefined) throw new Error("there is nobody to ask");
  return "once";
};

export const lender = createFoxlend({
  browser,
  host: grantHost,
  deadProxy: settings.deadProxy,
  enforceScope: true,
  askAboutWrite: !settings.throwaway ? askTheUser : /submit|pay/.test(settings.scope ?? "") ? allowVisits : undefined,
});
export const wire = lender.wire as Wire;

const watchers = new Set<(loan: Loan, isRescoped: boolean) => unknown>();
/** Hears of each loan that is made or changed here. */
export const onLoan = (watcher: (loan: Loan, isRescoped: boolean) => unknown): unknown => watchers.add(watcher);

const rotation = (loanId: string): string => `rotated:${loanId}`;
const warnAt = ({ createdAt, expiresAt }: Loan): number =>
  expiresAt - Math.min(2 * MINUTE, (expiresAt - createdAt) / 2);
export const loanById = async (id: string): Promise<Loan | undefined> =>
  (await lender.listLoans()).find((loan) => loan.id === id);

/** Partitioned and first-party cookies too. */
export const cookiesIn = (storeId: string): Promise<browser.cookies.Cookie[]> =>
  browser.cookies.getAll({ storeId, partitionKey: {}, firstPartyDomain: null as never });

export const loanIn = async (store: string | undefined): Promise<Loan | undefined> =>
  (await lender.listLoans()).find(({ cookieStoreId }) => cookieStoreId === store);

/** The tab of a loan's that was last in front, opened if it has none. */
export async function tabOfLoan(id: string): Promise<number> {
  const { cookieStoreId, url } = (await loanById(id)) ?? {};
  if (!cookieStoreId || !url) throw new Error("the loan has ended");
  const tabs = await browser.tabs.query({ cookieStoreId });
  const [last] = tabs.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  return last?.id ?? createTab(url, cookieStoreId);
}

export async function loanViews(): Promise<LoanView[]> {
  const loans = await lender.listLoans();
  const rotated = await browser.storage.session.get(loans.map(({ id }) => rotation(id)));
  return loans.map((loan) => ({
    ...loan,
    holder: holders.get(loan.id),
    rotated: rotation(loan.id) in rotated,
    warnAt: warnAt(loan),
  }));
}

function watched(loan: Loan, isRescoped = false): Loan {
  for (const watcher of watchers) watcher(loan, isRescoped);
  browser.alarms.create(WARNING + loan.id, { when: warnAt(loan) });
  changed();
  return loan;
}

export const lend = (target: Target, from: string | undefined, { minutes, ...terms }: Terms): Promise<Loan> =>
  lender.lend({ ...target, ...terms, from, ttlMs: minutes * MINUTE }).then(watched);

export async function extend(id: string, minutes: number): Promise<Loan> {
  const left = Math.max(((await loanById(id))?.expiresAt ?? 0) - Date.now(), 0);
  return watched(await lender.extend(id, left + minutes * MINUTE));
}

export const rescope = async (id: string, scope: Scope): Promise<Loan> =>
  watched(await lender.rescope(id, scope), true);

browser.alarms.onAlarm.addListener(async ({ name }) => {
  const loan = name.startsWith(WARNING) ? await loanById(name.slice(WARNING.length)) : undefined;
  if (loan) notify(name, `The loan of ${loan.site} ends soon`, "Click to extend it.");
});

lender.onRotated.addListener(async ({ loanId }) => {
  const key = rotation(loanId);
  const [loan, known] = await Promise.all([loanById(loanId), browser.storage.session.get(key)]);
  if (!loan || key in known) return;
  await browser.storage.session.set({ [key]: true });
  notify(key, `${loan.site} changed the lent login`, "Your own tab may need to sign in again.");
  changed();
});

lender.onRevoked.addListener(({ loan: { id } }) => {
  holders.delete(id);
  browser.alarms.clear(WARNING + id);
  browser.storage.session.remove(rotation(id));
  changed();
});
