// Fetches a file as a visit of a tab in the agent's container, so that the fence judges it and each redirect. The
// body is taken off the wire, and Firefox never saves it.

import { fetching, header } from "../saving.ts";

export interface Download {
  url: string;
  type: string;
  /** The Content-Disposition header, which may name the file. */
  disposition: string;
  base64: string;
}

const MAX_BYTES = 32 << 20;
const START_MS = 30_000;

export async function download(url: string, store: string, signal: AbortSignal): Promise<Download> {
  signal.throwIfAborted();
  const { id: tabId = -1 } = await browser.tabs.create({ url: "about:blank", cookieStoreId: store, active: false });
  const { promise, resolve, reject } = Promise.withResolvers<Omit<Download, "base64"> & { body: Blob }>();
  const fail = (why: string): void => reject(new Error(`the download failed: ${why}`));
  const timer = setTimeout(() => fail("the server did not answer"), START_MS);
  const cancel = (): void => fail("it was cancelled");

  const receive = ({ requestId, statusCode, url, responseHeaders }: browser.webRequest._OnHeadersReceivedDetails) => {
    if (statusCode >= 300 && statusCode < 400 && header(responseHeaders, "location")) return {};
    clearTimeout(timer);
    if (statusCode !== 200) {
      fail(`the server answered HTTP ${statusCode}`);
      return { cancel: true };
    }
    const [type, disposition] = [
      header(responseHeaders, "content-type"),
      header(responseHeaders, "content-disposition"),
    ];
    const [filter, chunks] = [browser.webRequest.filterResponseData(requestId), [] as ArrayBuffer[]];
    let size = 0;
    filter.ondata = ({ data }) => {
      size += data.byteLength;
      size > MAX_BYTES ? fail(`the file is larger than ${MAX_BYTES >> 20} MB, which is the limit`) : chunks.push(data);
    };
    filter.onerror = () => fail("the connection broke");
    filter.onstop = () => {
      filter.close();
      const expected = header(responseHeaders, "content-encoding")
        ? 0
        : Number(header(responseHeaders, "content-length"));
      size < expected ? fail("the connection broke") : resolve({ url, type, disposition, body: new Blob(chunks) });
    };
    const kept = responseHeaders?.filter(({ name }) => !/^content-(type|disposition)$/i.test(name)) ?? [];
    const inert = {
      "Content-Type": "text/plain; charset=utf-8",
      "X-Content-Type-Options": "nosniff",
      "Content-Disposition": "inline",
    };
    return { responseHeaders: [...kept, ...Object.entries(inert).map(([name, value]) => ({ name, value }))] };
  };
  const broken = ({ url, error }: browser.webRequest._OnErrorOccurredDetails): void =>
    fail(`${new URL(url).host} is blocked or does not answer (${error})`);

  const filter = { urls: ["<all_urls>"], types: ["main_frame" as const], tabId };
  browser.webRequest.onHeadersReceived.addListener(receive, filter, ["blocking", "responseHeaders"]);
  browser.webRequest.onErrorOccurred.addListener(broken, filter);
  signal.addEventListener("abort", cancel);
  fetching.add(tabId);
  try {
    const [{ body, ...facts }] = await Promise.all([promise, browser.tabs.update(tabId, { url })]);
    return { ...facts, base64: new Uint8Array(await body.arrayBuffer()).toBase64() };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
    browser.webRequest.onHeadersReceived.removeListener(receive);
    browser.webRequest.onErrorOccurred.removeListener(broken);
    await browser.tabs.remove(tabId).catch(() => undefined);
    fetching.delete(tabId);
  }
}
