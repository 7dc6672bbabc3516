// Copies one origin's web storage between containers. Firefox has no API for that, so it is read in a tab of one
// and written in a tab of the other. The values never enter the wasm or the loan's record.

import type { BrowserLike } from "./browser.ts";
import type { StorageReport } from "./data.ts";
import readStorage from "./read-storage.page.ts";
import { openTab } from "./tab-opening.ts";
import writeStorage from "./write-storage.page.ts";

export interface StorageCopy {
  origin: string;
  sourceStore: string;
  sourceTab: number | null;
  taskTab: number;
}

type Firefox = typeof browser;

const LOAD_LIMIT_MS = 10_000;
const KEPT_HEADERS = new Set(["content-length", "content-encoding", "transfer-encoding"]);
const INERT_HEADERS = [
  { name: "Content-Type", value: "text/plain" },
  { name: "Content-Security-Policy", value: "default-src 'none'" },
  { name: "Cache-Control", value: "no-store" },
];

async function inTab<Result>(
  firefox: Firefox,
  tabId: number,
  func: (origin: string) => Result,
  origin: string,
): Promise<Awaited<Result>> {
  const [frame] = await firefox.scripting.executeScript({ target: { tabId }, func, args: [origin] } as never);
  if (!frame || frame.error) throw new Error(frame?.error?.message ?? "the page could not be reached");
  return frame.result as Awaited<Result>;
}

/** Shows a document of `origin` that runs nothing, and that neither sends nor receives cookies. */
async function openInert(firefox: Firefox, tabId: number, origin: string): Promise<void> {
  const { webRequest, tabs } = firefox;
  const filter: browser.webRequest.RequestFilter = { urls: ["<all_urls>"], tabId };
  const withoutCookies = ({ requestHeaders = [] }: browser.webRequest._OnBeforeSendHeadersDetails) => ({
    requestHeaders: requestHeaders.filter(({ name }) => name.toLowerCase() !== "cookie"),
  });
  let isErrorPage = false;
  const asText = ({ responseHeaders = [], statusCode, type }: browser.webRequest._OnHeadersReceivedDetails) => {
    if (type === "main_frame") isErrorPage = statusCode >= 400;
    return {
      responseHeaders: [
        ...responseHeaders.filter(({ name }) => KEPT_HEADERS.has(name.toLowerCase())),
        ...INERT_HEADERS,
      ],
    };
  };
  const load = (url: string): Promise<void> =>
    new Promise((resolve, reject) => {
      const finish = (error?: unknown): void => {
        clearTimeout(timer);
        tabs.onUpdated.removeListener(updated);
        error ? reject(error) : resolve();
      };
      const updated = (id: number, _: unknown, tab: browser.tabs.Tab): void => {
        if (id === tabId && tab.status === "complete" && tab.url === url) finish();
      };
      const timer = setTimeout(finish, LOAD_LIMIT_MS, new Error("the site did not answer"));
      tabs.onUpdated.addListener(updated);
      tabs.update(tabId, { url, loadReplace: true }).catch(finish);
    });
  webRequest.onBeforeSendHeaders.addListener(withoutCookies, filter, ["blocking", "requestHeaders"]);
  webRequest.onHeadersReceived.addListener(asText, filter, ["blocking", "responseHeaders"]);
  try {
    await load(`${origin}/robots.txt?foxlend`);
    // Firefox swaps an empty error response for a page of its own, which has another origin.
    if (isErrorPage) await load(`${origin}/?foxlend`);
  } finally {
    webRequest.onBeforeSendHeaders.removeListener(withoutCookies);
    webRequest.onHeadersReceived.removeListener(asText);
  }
}

async function read(firefox: Firefox, { origin, sourceStore, sourceTab }: StorageCopy): ReturnType<typeof readStorage> {
  if (sourceTab !== null) return inTab(firefox, sourceTab, readStorage, origin);
  const { id = -1 } = await openTab(firefox, { url: "about:blank", cookieStoreId: sourceStore, active: false });
  try {
    await openInert(firefox, id, origin);
    return await inTab(firefox, id, readStorage, origin);
  } finally {
    await firefox.tabs.remove(id);
  }
}

export async function copyStorage(api: BrowserLike, job: StorageCopy): Promise<StorageReport> {
  if (!api.scripting) throw new Error('copying storage needs the "scripting" permission');
  const firefox = api as unknown as Firefox;
  const contents = await read(firefox, job);
  if (job.sourceTab === null) contents.skipped.push("sessionStorage, as no tab of the site is open");
  await openInert(firefox, job.taskTab, job.origin);
  // `executeScript` takes JSON alone. A message keeps dates, maps, bytes and blobs.
  await inTab(firefox, job.taskTab, writeStorage, job.origin);
  return firefox.tabs.sendMessage(job.taskTab, { foxlendStorage: contents });
}
