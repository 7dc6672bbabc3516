// The extension's lender, and the warnings about its loans.

import { createFoxgate, storageAreaStore } from "foxgate";
import { createFoxlend, type Loan, withDefaultRule } from "foxlend";
import type { Target } from "./core.ts";
import { notify, type Terms } from "./questions.ts";
import type { LoanOf } from "./runs.ts";
import { changed } from "./serve.ts";
import { settings } from "./settings.ts";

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

export const publicSuffix = withDefaultRule(
  (browser as unknown as { publicSuffix: Parameters<typeof withDefaultRule>[0] }).publicSuffix,
);
const { host } = createFoxgate({
  tools: { read_page: "read", fill_form: "fill", send_form: "submit" },
  store: storageAreaStore(browser.storage.local),
  publicSuffix,
});
export const lender = createFoxlend({ browser, host, deadProxy: settings.deadProxy });

/** Agents' names, by loan. */
export const holders = new Map<string, string>();

const rotation = (loanId: string): string => `rotated:${loanId}`;
const warnAt = ({ createdAt, expiresAt }: Loan): number =>
  expiresAt - Math.min(2 * MINUTE, (expiresAt - createdAt) / 2);
export const loanById = async (id: string): Promise<Loan | undefined> =>
  (await lender.listLoans()).find((loan) => loan.id === id);

/** Partitioned and first-party cookies too. */
export const cookiesIn = (storeId: string): Promise<browser.cookies.Cookie[]> =>
  browser.cookies.getAll({ storeId, partitionKey: {}, firstPartyDomain: null as never });

export const loanOf: LoanOf = async (tabId) => {
  const [{ cookieStoreId }, loans] = await Promise.all([browser.tabs.get(tabId), lender.listLoans()]);
  return loans.find((loan) => loan.cookieStoreId === cookieStoreId);
};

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

function watched(loan: Loan): Loan {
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
