// Fetches a file as a visit of a tab in the agent's container, so that the fence judges it and each redirect. The
// body is taken off the wire, and Firefox never saves it.

import type { File } from "../../generated/data.ts";
import { checkFile } from "../base/core.ts";
import { createTab } from "../base/tabs.ts";
import { fetching, header } from "../loans/saving.ts";

type Response = browser.webRequest._OnHeadersReceivedDetails;

/** Something that has come, and has yet to be judged. */
export interface Caught extends Omit<File, "base64"> {
  body: Blob;
}

export const MAX_BYTES = 32 << 20;
export const TOO_LARGE = `the file is larger than ${MAX_BYTES >> 20} MB, which is the limit`;
const START_MS = 30_000;
const HEAD_BYTES = 64 << 10;
const INERT = Object.entries({
  "Content-Type": "text/plain; charset=utf-8",
  "X-Content-Type-Options": "nosniff",
  "Content-Disposition": "inline",
}).map(([name, value]) => ({ name, value }));

export const isRedirect = ({ statusCode, responseHeaders }: Response): boolean =>
  statusCode >= 300 && statusCode < 400 && header(responseHeaders, "location") !== "";

/** Takes a response's body. Its tab is to get `responseHeaders`, and then shows an empty text. */
export function take({ requestId, url, responseHeaders: headers }: Response): {
  responseHeaders: browser.webRequest.HttpHeaders;
  caught: Promise<Caught>;
} {
  const { promise: caught, resolve, reject } = Promise.withResolvers<Caught>();
  const [type, disposition] = [header(headers, "content-type"), header(headers, "content-disposition")];
  const [filter, chunks] = [browser.webRequest.filterResponseData(requestId), [] as ArrayBuffer[]];
  const broken = (): void => reject(new Error("the connection broke"));
  let size = 0;
  filter.ondata = ({ data }) => {
    size += data.byteLength;
    size > MAX_BYTES ? reject(new Error(TOO_LARGE)) : chunks.push(data);
  };
  filter.onerror = broken;
  filter.onstop = () => {
    filter.close();
    const expected = header(headers, "content-encoding") ? 0 : Number(header(headers, "content-length"));
    size < expected ? broken() : resolve({ url, type, disposition, body: new Blob(chunks) });
  };
  const kept = headers?.filter(({ name }) => !/^content-(type|disposition)$/i.test(name)) ?? [];
  return { responseHeaders: [...kept, ...INERT], caught };
}

/** Rejects what came in a file's place. `asked` is the address that was fetched, and `name` the one to save it under. */
export async function judged({ body, ...facts }: Caught, asked = facts.url, name?: string): Promise<File> {
  const head = (await body.slice(0, HEAD_BYTES).text()).toWellFormed();
  checkFile({ ...facts, name, redirected: new URL(asked).pathname !== new URL(facts.url).pathname, head });
  return { ...facts, base64: new Uint8Array(await body.arrayBuffer()).toBase64() };
}

export async function fetchFile(url: string, store: string, signal: AbortSignal): Promise<Caught> {
  signal.throwIfAborted();
  const tabId = await createTab("about:blank", store, false);
  const { promise, resolve, reject } = Promise.withResolvers<Caught>();
  const fail = (why: string): void => reject(new Error(why));
  const timer = setTimeout(() => fail("the server did not answer"), START_MS);
  const cancel = (): void => fail("it was cancelled");

  const receive = (response: Response): browser.webRequest.BlockingResponse => {
    if (isRedirect(response)) return {};
    clearTimeout(timer);
    if (response.statusCode !== 200) {
      fail(`the server answered HTTP ${response.statusCode}`);
      return { cancel: true };
    }
    const { responseHeaders, caught } = take(response);
    caught.then(resolve, reject);
    return { responseHeaders };
  };
  const broken = ({ url, error }: browser.webRequest._OnErrorOccurredDetails): void =>
    fail(`${new URL(url).host} is blocked or does not answer (${error})`);

  const filter = { urls: ["<all_urls>"], types: ["main_frame" as const], tabId };
  browser.webRequest.onHeadersReceived.addListener(receive, filter, ["blocking", "responseHeaders"]);
  browser.webRequest.onErrorOccurred.addListener(broken, filter);
  signal.addEventListener("abort", cancel);
  fetching.add(tabId);
  try {
    return (await Promise.all([promise, browser.tabs.update(tabId, { url })]))[0];
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
    browser.webRequest.onHeadersReceived.removeListener(receive);
    browser.webRequest.onErrorOccurred.removeListener(broken);
    browser.tabs
      .remove(tabId)
      .catch(() => undefined)
      .then(() => fetching.delete(tabId));
  }
}
