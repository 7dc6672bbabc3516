// Keeps the pages of loans and of agents from saving files into the user's own download folder.

import { isFile } from "../base/core.ts";
import { noteIn } from "./activity.ts";
import { lender, loanIn, onLoan } from "./lender.ts";

const unsaved = new Set<string>();
/** Tabs whose responses an agent is taking off the wire. */
export const fetching = new Set<number>();

export const header = (headers: browser.webRequest.HttpHeaders | undefined, name: string): string =>
  headers?.find((own) => own.name.toLowerCase() === name)?.value ?? "";

const lastPart = (path: string): string => path.split(/[\\/]/).at(-1) ?? "";

function refuseFile(response: browser.webRequest._OnHeadersReceivedDetails): { cancel: boolean } {
  const { tabId, cookieStoreId = "", statusCode, responseHeaders: headers, url } = response;
  const isOurs = unsaved.has(cookieStoreId) && statusCode === 200 && !fetching.has(tabId);
  const cancel = isOurs && isFile(header(headers, "content-type"), header(headers, "content-disposition"));
  if (cancel) noteIn(cookieStoreId, { kind: "unsaved", name: lastPart(new URL(url).pathname) });
  return { cancel };
}

export function stopSaving(store: string): void {
  unsaved.add(store);
  const filter: browser.webRequest.RequestFilter = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"] };
  browser.webRequest.onHeadersReceived.addListener(refuseFile, filter, ["blocking", "responseHeaders"]);
}

export function allowSaving(store: string): void {
  unsaved.delete(store);
  if (unsaved.size === 0) browser.webRequest.onHeadersReceived.removeListener(refuseFile);
}

// A blob or `<a download>` shows no header to refuse, and Firefox tells of a download only once it has begun.
browser.downloads.onCreated.addListener(async ({ id, cookieStoreId: store = "", filename }) => {
  if (!unsaved.has(store) && !(await loanIn(store))) return;
  await browser.downloads.cancel(id).catch(() => undefined);
  await browser.downloads.removeFile(id).catch(() => undefined);
  await browser.downloads.erase({ id });
  await noteIn(store, { kind: "unsaved", name: lastPart(filename) });
});

onLoan(({ cookieStoreId = "" }) => stopSaving(cookieStoreId));
lender.onRevoked.addListener(({ loan }) => allowSaving(loan.cookieStoreId ?? ""));
lender.listLoans().then(
  (loans) => loans.map(({ cookieStoreId = "" }) => stopSaving(cookieStoreId)),
  () => undefined,
);
