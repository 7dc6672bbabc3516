// Takes those headers off a loan's responses that make Firefox connect somewhere with no request for the guard to see.

import type { BrowserLike } from "./browser.ts";
import { isUsersOwn } from "./guard.ts";
import { standby } from "./standby.ts";

interface Header {
  name: string;
  value?: string | undefined;
}

/** What `webRequest` tells of a response. */
export interface ResponseDetails {
  requestId: string;
  url: string;
  type: string;
  tabId: number;
  statusCode: number;
  statusLine?: string;
  cookieStoreId?: string | undefined;
  responseHeaders?: Header[] | undefined;
}

/** `Alt-Svc` has Firefox try another host for the same site. The others name collectors for its own reports. */
const CONNECTING = /^(alt-svc|nel|report-to|reporting-endpoints)$/i;

/** `isFenced` may throw. Gives the listener's switch. */
export function watchResponses(
  browser: BrowserLike,
  isFenced: (response: ResponseDetails) => boolean,
  hear: (response: ResponseDetails) => void,
): (on: boolean) => void {
  const listener = (response: ResponseDetails): { responseHeaders: Header[] } | undefined => {
    if (isUsersOwn(response.cookieStoreId)) return void hear(response);
    const { responseHeaders: all = [] } = response;
    const responseHeaders = all.filter(({ name }) => !CONNECTING.test(name));
    try {
      hear(response);
      if (responseHeaders.length === all.length || !isFenced(response)) return undefined;
    } catch {
      // Firefox would read a throw as "change nothing".
    }
    return { responseHeaders };
  };
  return standby(browser.webRequest.onHeadersReceived, listener, { urls: ["<all_urls>"] }, [
    "blocking",
    "responseHeaders",
  ]);
}
