// Keeps Firefox from sending a write a second time by itself.
//
// Firefox repeats a request, even a POST and with no event, when a connection that it counts as reused fails before
// the first byte of the answer (`nsHttpTransaction::Close`). Every HTTP/2 session counts as reused. Two things stop it:
//
// - A connection that is new. Requests that a proxy listener sends "direct" have a pool of their own, and as each of
//   them closes its connection, that pool never has one to reuse. Loopback takes no proxy, so there every request
//   closes its connection.
// - A first byte that comes before the server acts, which `Expect: 100-continue` asks for. Some firewalls refuse that
//   header, so it goes only where a new connection is not certain.

import type { BrowserLike } from "./browser.ts";
import { standby } from "./standby.ts";

export interface Header {
  name: string;
  value?: string | undefined;
}

export interface Sending {
  requestId: string;
  url: string;
  method: string;
  tabId: number;
  cookieStoreId?: string | undefined;
  proxyInfo?: { type: string } | null | undefined;
  requestHeaders?: Header[] | undefined;
}

export interface Once {
  turn(on: boolean): void;
  /** What the proxy layer is to answer for it. */
  pool(request: Sending): object[] | undefined;
  /** Whether Firefox is sending it again, with no answer in between. */
  isRepeat(request: Sending): boolean;
  /** The headers that it is to go with, if not its own. */
  headersFor(request: Sending, mayWrite: boolean): Header[] | undefined;
  hear(response: { requestId: string; url: string; statusCode?: number; statusLine?: string }): void;
  /** What has only read may write from now on, as a GraphQL endpoint does. */
  forgetReaders(): void;
}

const LOOPBACK = ["127.0.0.1", "localhost", "*.localhost", "[::1]"].map((host) => `*://${host}/*`);
const MOST_KEPT = 500;

export const isSafe = (method: string): boolean => /^(GET|HEAD|OPTIONS)$/.test(method);
const originOf = (url: string): string => url.split("/", 3).join("/");
const addressOf = (url: string): string => url.split("?", 1).join();

const closing = (headers: Header[]): Header[] =>
  headers.map((own) => (/^connection$/i.test(own.name) ? { ...own, value: "close" } : own));

export function installOnce(browser: BrowserLike, applies: (request: Sending) => boolean): Once {
  /** Whether each origin has last answered in HTTP/1. */
  const isFirstVersion = new Map<string, boolean>();
  const refusesExpect = new Set<string>();
  /** Addresses whose last POST only read, and so need no connection of their own. */
  const readers = new Set<string>();
  const unanswered = new Map<string, { url: string; expects: boolean }>();

  function pool(request: Sending): object[] | undefined {
    const { method = "GET", url } = request;
    if (isSafe(method) || !applies(request) || readers.has(addressOf(url))) return undefined;
    // Firefox drops a lone "direct". It keeps the user's own proxy, if there is one, in place of these.
    return isFirstVersion.get(originOf(url)) ? [{ type: "direct" }, { type: "direct" }] : undefined;
  }
  const closeLoopback = (request: Sending): object | undefined =>
    applies(request) ? { requestHeaders: closing(request.requestHeaders ?? []) } : undefined;

  const isPooled = ({ proxyInfo }: Sending): boolean => proxyInfo?.type === "direct";

  return {
    turn: standby(browser.webRequest.onBeforeSendHeaders, closeLoopback, { urls: LOOPBACK }, [
      "blocking",
      "requestHeaders",
    ]),
    pool,
    // Firefox fails over from the first "direct" to the second.
    isRepeat: (request) =>
      unanswered.get(request.requestId)?.url === request.url && !request.proxyInfo?.type.startsWith("http"),
    headersFor(request, mayWrite) {
      const { requestId, url, requestHeaders = [] } = request;
      if (readers.size > MOST_KEPT) readers.clear();
      if (!mayWrite && !isSafe(request.method)) readers.add(addressOf(url));
      if (!mayWrite) return isPooled(request) ? closing(requestHeaders) : undefined;
      readers.delete(addressOf(url));
      const expects = !isPooled(request) && !refusesExpect.has(originOf(url));
      unanswered.set(requestId, { url, expects });
      return [...closing(requestHeaders), ...(expects ? [{ name: "Expect", value: "100-continue" }] : [])];
    },
    hear({ requestId, url, statusCode, statusLine }) {
      if (isFirstVersion.size > MOST_KEPT) isFirstVersion.clear();
      if (statusLine) isFirstVersion.set(originOf(url), statusLine.startsWith("HTTP/1"));
      if (unanswered.get(requestId)?.expects && (statusCode === 417 || statusCode === 403))
        refusesExpect.add(originOf(url));
      unanswered.delete(requestId);
    },
    forgetReaders: () => readers.clear(),
  };
}
