// Keeps each loan's record of pages, writes, downloads and refusals. Rust words its lines.

import type { Loan, Receipt } from "foxlend";
import { Activity, type Happening, json, type LoanRecord, ready } from "../base/core.ts";
import { changed, onChanged } from "../base/serve.ts";
import { holders, lender, loanIn, onLoan, wire } from "./lender.ts";

export interface ActivityView {
  /** The latest first. */
  records: LoanRecord[];
  keptDays: number;
  /** How many stored records cannot be read. They are left as they are until all are cleared. */
  unreadable: number;
}

const PREFIX = "activity:";
const PURGE = "purge-activity";
const BLOCKED_KEPT = 20;

const records = new Map<string, Activity>();
const unreadable = new Set<string>();
const unsaved = new Set<string>();
let blocked: Receipt[] = [];

/** Each change waits for the stored records, and they are made in order. */
let last: Promise<unknown> = ready.then(async () => {
  const keys = (await browser.storage.local.getKeys()).filter((key) => key.startsWith(PREFIX));
  for (const [key, stored] of Object.entries(await browser.storage.local.get(keys))) {
    try {
      records.set(key.slice(PREFIX.length), Activity.open(json(stored)));
    } catch {
      unreadable.add(key);
    }
  }
});

function inTurn<Result>(work: () => Result): Promise<Awaited<Result>> {
  const result = last.then(work) as Promise<Awaited<Result>>;
  last = result.catch(() => undefined);
  return result;
}

function edit(id: string, change: (record: Activity) => void): void {
  inTurn(async () => {
    const loan =
      records.has(id) || unreadable.has(PREFIX + id)
        ? undefined
        : (await lender.listLoans()).find((own) => own.id === id);
    if (loan) records.set(id, new Activity(id, loan.site, loan.createdAt, loan.expiresAt));
    const record = records.get(id);
    if (!record) return;
    change(record);
    unsaved.add(id);
    changed();
  }).catch(() => undefined);
}

export function note(loanId: string, happening: Happening, at = Date.now()): void {
  edit(loanId, (record) => record.note(happening, at));
}

export const noteIn = async (store: string | undefined, happening: Happening): Promise<void> =>
  void (await loanIn(store).then((loan) => loan && note(loan.id, happening)));

/** Notes a loan's end and its holder, as they now stand. */
export const noteTerms = ({ id, expiresAt }: Loan): void =>
  edit(id, (record) => record.amend(expiresAt, holders.get(id)));

async function forget(isOver: (record: Activity) => boolean): Promise<void> {
  const ids = [...records].filter(([, record]) => isOver(record)).map(([id]) => id);
  for (const id of ids) {
    records.get(id)?.free();
    records.delete(id);
  }
  await browser.storage.local.remove(ids.map((id) => PREFIX + id));
  if (ids.length > 0) changed();
}

const purge = (): Promise<void> => inTurn(() => forget((record) => record.isDue(Date.now())));
const latestFirst = (): LoanRecord[] =>
  [...records.values()].map(({ record }) => record).sort((a, b) => b.startedAt - a.startedAt);

export const activity = (): Promise<ActivityView> =>
  inTurn(() => ({ records: latestFirst(), keptDays: Activity.keptDays(), unreadable: unreadable.size }));

export const exportActivity = (): Promise<string> => inTurn(() => Activity.export(json(latestFirst().reverse())));

export const clearActivity = (): Promise<void> =>
  inTurn(async () => {
    await Promise.all([forget(() => true), browser.storage.local.remove([...unreadable])]);
    unreadable.clear();
    changed();
  });

/** The latest writes that were blocked in these loans or confined containers. */
export const blockedWrites = (ids: string[]): Receipt[] => blocked.filter(({ loanId }) => ids.includes(loanId));

/** Says why an address did not load, if that is because it plainly acts. */
export function explained(error: unknown, since: number, ids: (string | undefined)[]): unknown {
  const own = blocked.findLast(({ at, type, loanId }) => at >= since && type === "main_frame" && ids.includes(loanId));
  const why = own?.reason === "denied" ? "the user said no" : "it was not allowed";
  return own ? new Error(`${own.url} was not loaded: that address may write, and ${why}`) : error;
}

onLoan((loan, isRescoped) => {
  noteTerms(loan);
  if (isRescoped) note(loan.id, { kind: "scope", scope: loan.scope });
});

wire.onReceipt.addListener((receipt) => {
  if (!receipt.sent) blocked = [...blocked, receipt].slice(-BLOCKED_KEPT);
  const { id, method, url, sent, reason, status = null, action = null } = receipt;
  note(receipt.loanId, JSON.parse(json({ kind: "write", id, method, url, sent, reason, status, action })), receipt.at);
});

lender.onBlocked.addListener(({ loanId, url }) => note(loanId, { kind: "fenced", url }));
lender.onRevoked.addListener(({ loan }) => noteTerms({ ...loan, expiresAt: Math.min(loan.expiresAt, Date.now()) }));

browser.tabs.onUpdated.addListener(
  (_, __, { cookieStoreId: store, url = "", title = "", status }) => {
    if (store === "firefox-default" || status !== "complete" || !url.startsWith("http")) return;
    noteIn(store, { kind: "page", url, title: title.toWellFormed() });
  },
  { properties: ["status", "title", "url"] },
);

onChanged(() => {
  const due = [...unsaved].flatMap((id) => (records.has(id) ? [[PREFIX + id, records.get(id)?.record]] : []));
  unsaved.clear();
  return due.length > 0 && browser.storage.local.set(Object.fromEntries(due));
});

browser.alarms.onAlarm.addListener(({ name }) => name === PURGE && purge());
browser.alarms.create(PURGE, { periodInMinutes: 60 });
purge();
