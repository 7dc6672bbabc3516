// Catches the file that a press brings: the answer to a form, a blob, or a link that a script clicks.

import { isPage } from "../base/core.ts";
import { load, pause } from "../base/navigation.ts";
import { fetching, header } from "../loans/saving.ts";
import { blobTrap, type Offer } from "./blob-trap.ts";
import { type Caught, isRedirect, MAX_BYTES, TOO_LARGE, take } from "./download.ts";
import { Traffic } from "./traffic.ts";

/** How long a press gets to bring its file: once the tab has fallen silent, and in all. */
const [SILENCE_MS, LONGEST_MS] = [5000, 180_000];
/** How long a blob waits for a link to be clicked, which would name it. */
const NAMING_MS = 700;

export class Catcher {
  readonly #tab: number;
  readonly #traffic: Traffic;
  #pageUrl = "";
  /** The response that has been taken, and whether it has replaced the page. */
  #taken: { caught: Promise<Caught>; isTop: boolean } | undefined;
  #hasNewPage = false;

  constructor(tab: number) {
    this.#tab = tab;
    this.#traffic = new Traffic(tab);
  }

  readonly #receive = (response: browser.webRequest._OnHeadersReceivedDetails): browser.webRequest.BlockingResponse => {
    const [headers, isTop] = [response.responseHeaders, response.type === "main_frame"];
    if (isRedirect(response) || this.#taken) return {};
    if (
      response.statusCode !== 200 ||
      isPage(header(headers, "content-type"), header(headers, "content-disposition"))
    ) {
      this.#hasNewPage ||= isTop;
      return {};
    }
    const { responseHeaders, caught } = take(response);
    caught.catch(() => undefined);
    this.#taken = { caught, isTop };
    return { responseHeaders };
  };

  async #trap(order: "set" | "look" | "end"): Promise<Offer[]> {
    const target = { tabId: this.#tab, allFrames: true };
    const asking = browser.scripting.executeScript({
      target,
      func: blobTrap as never,
      args: [order, MAX_BYTES],
      injectImmediately: true,
    });
    const frames = await Promise.race([asking.catch(() => undefined), pause(order === "look" ? SILENCE_MS : 1000)]);
    return frames?.flatMap((frame) => (frame?.result as Offer[] | undefined) ?? []) ?? [];
  }

  async set(): Promise<void> {
    const filter = { urls: ["<all_urls>"], types: ["main_frame" as const, "sub_frame" as const], tabId: this.#tab };
    browser.webRequest.onHeadersReceived.addListener(this.#receive, filter, ["blocking", "responseHeaders"]);
    fetching.add(this.#tab);
    this.#pageUrl = (await browser.tabs.get(this.#tab)).url ?? "";
    await this.#trap("set");
  }

  async end(): Promise<void> {
    browser.webRequest.onHeadersReceived.removeListener(this.#receive);
    fetching.delete(this.#tab);
    this.#traffic.end();
    await this.#trap("end");
  }

  async #opened(
    { name, href, type = "", base64, size = 0 }: Offer,
    fetchLink: (url: string) => Promise<Caught>,
  ): Promise<Caught> {
    const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(name.toWellFormed() || "download")}`;
    if (href.startsWith("http")) {
      const caught = await fetchLink(href);
      return name && !caught.disposition.includes("filename") && !isPage(caught.type, "")
        ? { ...caught, disposition }
        : caught;
    }
    if (base64 === undefined) throw new Error(size > MAX_BYTES ? TOO_LARGE : "the page's file could not be read");
    // A script saves whatever its request got, an error too.
    const status = this.#traffic.failure();
    if (status) throw new Error(`the page's request for it was answered with HTTP ${status}`);
    return { url: this.#pageUrl, type, disposition, body: new Blob([Uint8Array.fromBase64(base64)]) };
  }

  /** Waits for the file. If that has taken the page's place, the page is loaded again. */
  async collect(fetchLink: (url: string) => Promise<Caught>, signal: AbortSignal): Promise<Caught> {
    const start = performance.now();
    let loose: { offer: Offer; at: number } | undefined;
    for (let stirredAt = start; !this.#taken; await pause(20)) {
      signal.throwIfAborted();
      const [offers, now] = [await this.#trap("look"), performance.now()];
      const named = offers.find(({ isLoose }) => !isLoose);
      if (offers[0]) loose = { offer: offers[0], at: now };
      const offer = named ?? (loose && now - loose.at > NAMING_MS ? loose.offer : undefined);
      if (offer) return this.#opened(offer, fetchLink);
      if (this.#traffic.isBusy()) stirredAt = now;
      const status = this.#traffic.failure();
      const patience = status ? NAMING_MS : SILENCE_MS;
      if (!this.#taken && (now - stirredAt > patience || now - start > LONGEST_MS)) {
        const page = this.#hasNewPage
          ? "the site answered with a web page, and not with a file"
          : "the press brought no file";
        throw new Error(status ? `the server answered HTTP ${status}` : page);
      }
    }
    const { caught, isTop } = this.#taken;
    await Promise.allSettled([caught]);
    await this.end();
    if (isTop) await load(this.#tab, this.#pageUrl, signal).catch(() => undefined);
    return caught;
  }
}
