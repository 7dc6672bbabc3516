// Follows what one tab asks of its servers, for as long as an action takes.

import type { Receipt } from "../../generated/data.ts";

type Details = { requestId: string; method: string; url: string; statusCode?: number };

const { onBeforeRequest, onHeadersReceived, onBeforeRedirect, onCompleted, onErrorOccurred } = browser.webRequest;
const ENDINGS = [onBeforeRedirect, onCompleted, onErrorOccurred] as (typeof onCompleted)[];

export class Traffic {
  readonly #all: Receipt[] = [];
  readonly #open = new Map<string, Receipt>();
  #lastStatus = 0;

  readonly #begin = ({ requestId, method, url }: Details): undefined => {
    const own = { at: Date.now(), method, url: url.split(/[?#]/)[0] ?? "", sent: true, reason: "unfenced" };
    this.#open.set(requestId, own);
    this.#all.push(own);
  };

  readonly #answered = ({ statusCode = 0 }: Details): undefined => {
    this.#lastStatus = statusCode;
  };

  readonly #end = ({ requestId, statusCode }: Details): void => {
    Object.assign(this.#open.get(requestId) ?? {}, { status: statusCode });
    this.#open.delete(requestId);
  };

  constructor(tabId: number) {
    const filter: browser.webRequest.RequestFilter = {
      urls: ["<all_urls>"],
      types: ["main_frame", "sub_frame", "xmlhttprequest"],
      tabId,
    };
    onBeforeRequest.addListener(this.#begin, filter);
    // Blocking, as Firefox hands other events over in batches, which may come after the page has used the answer.
    onHeadersReceived.addListener(this.#answered, filter, ["blocking"]);
    for (const event of ENDINGS) event.addListener(this.#end, filter);
  }

  isBusy(): boolean {
    return this.#open.size > 0;
  }

  /** The status of the last request to be answered, if that is an error. */
  failure(): number | undefined {
    return this.#lastStatus >= 400 ? this.#lastStatus : undefined;
  }

  /** The requests that may have written, for a tab that no wire keeps receipts of. */
  writes(): Receipt[] {
    return this.#all.filter(({ method }) => !/^(GET|HEAD|OPTIONS)$/.test(method));
  }

  end(): void {
    onBeforeRequest.removeListener(this.#begin);
    onHeadersReceived.removeListener(this.#answered);
    for (const event of ENDINGS) event.removeListener(this.#end);
  }
}
