// Follows an agent's steps in each tab, and what they leave waiting on the wire.

import type { WireCore } from "../../generated/core.js";
import type { Flight, Flights } from "./flights.ts";
import type { ResponseDetails } from "./responses.ts";
import type { AgentStep, Wire } from "./wire-data.ts";

/** A page that reads by POST has loaded once it has sent none for so long; and this is the longest wait for that. */
const [QUIET_MS, LOADING_MS] = [300, 3000];
/** The longest wait for the answer to a request that was held, and to a draft. */
const [ANSWER_MS, DRAFT_MS] = [30_000, 5000];

const pause = (ms: number): Promise<undefined> => new Promise((resolve) => setTimeout(resolve, ms));

export class Steps {
  readonly #api: typeof browser;
  readonly #rust: WireCore;
  readonly #now: () => number;
  readonly #flights: Flights;
  /** The tabs that an agent has acted in, or that have loaded a page. */
  readonly #tabs = new Map<number, { store: string; stirredAt: number }>();

  constructor(api: typeof browser, rust: WireCore, now: () => number, flights: Flights) {
    [this.#api, this.#rust, this.#now, this.#flights] = [api, rust, now, flights];
  }

  #storeOf(tabId: number): string {
    return this.#tabs.get(tabId)?.store ?? "";
  }

  #flightsOf(tabId: number): Flight[] {
    return this.#flights.of(tabId, this.#storeOf(tabId));
  }

  #draftsOf(tabId: number): Flight[] {
    return this.#flightsOf(tabId).filter(({ release }) => release);
  }

  /** Notes that a request has been answered. */
  stir(flight: Flight | undefined): void {
    const tab = flight && this.#tabs.get(flight.tabId);
    if (tab) tab.stirredAt = performance.now();
  }

  arrive({ cookieStoreId: store = "", tabId }: ResponseDetails): void {
    this.#rust.arrive(store, tabId, this.#now());
    if (this.#rust.watches(store)) this.#tabs.set(tabId, { store, stirredAt: 0 });
    for (const draft of this.#draftsOf(tabId)) draft.release?.();
  }

  /** What a page reads as it loads must not be taken for the step's doing. */
  async #awaitLoad(tabId: number, store: string): Promise<void> {
    if (!this.#rust.posts_on_load(store) || !this.#rust.is_loading(store, tabId, this.#now())) return;
    const isBusy = (): boolean =>
      this.#flightsOf(tabId).some(({ receipt }) => receipt) ||
      performance.now() - (this.#tabs.get(tabId)?.stirredAt ?? 0) < QUIET_MS;
    for (const end = performance.now() + LOADING_MS; isBusy() && performance.now() < end; ) await pause(25);
  }

  async begin(tabId: number, step: AgentStep): ReturnType<Wire["begin"]> {
    const store = this.#tabs.get(tabId)?.store ?? (await this.#api.tabs.get(tabId)).cookieStoreId ?? "";
    if (!this.#rust.watches(store)) return { postsOnLoad: false, released: false };
    await this.#awaitLoad(tabId, store);
    this.#tabs.set(tabId, { store, stirredAt: 0 });
    this.#rust.begin(store, tabId, step);
    const drafts = step.approved ? this.#draftsOf(tabId) : [];
    // One at a time, so that an older draft cannot overwrite a newer one, or what the press saves.
    for (const { release, over } of drafts) {
      release?.();
      for (const end = performance.now() + DRAFT_MS; !over.signal.aborted && performance.now() < end; ) await pause(5);
    }
    return { postsOnLoad: this.#rust.posts_on_load(store), released: drafts.length > 0 };
  }

  async settle(tabId: number, othersMs: number): Promise<boolean> {
    const end = performance.now() + othersMs;
    const isDue = ({ write, release, receipt }: Flight): boolean => {
      if (release || (receipt ?? write)?.idle || receipt?.type === "websocket") return false;
      if (!receipt) return true;
      if (write) return this.#now() - receipt.at < this.#rust.max_hold_ms() + ANSWER_MS;
      return receipt.reason !== "site" && performance.now() < end;
    };
    let hasWaited = false;
    for (; this.#flightsOf(tabId).some(isDue); hasWaited = true) await pause(10);
    return hasWaited;
  }

  state(tabId: number): ReturnType<Wire["state"]> {
    const drafts = this.#draftsOf(tabId).flatMap(({ write }) => write ?? []);
    return { drafts, hasSocket: this.#rust.has_socket(this.#storeOf(tabId), tabId) };
  }

  end(tabId: number): void {
    for (const draft of this.#draftsOf(tabId)) draft.release?.();
    this.#rust.end(this.#storeOf(tabId), tabId, this.#now());
  }

  drop(store: string): void {
    this.#flights.drop(store);
    for (const [tabId, tab] of this.#tabs) if (tab.store === store) this.#tabs.delete(tabId);
  }

  /** A loan that was left alone until now may have a socket in any of its pages. */
  async closeSockets(store: string): Promise<unknown> {
    const mayHaveOne = ({ id = -1 }: browser.tabs.Tab): boolean =>
      !this.#tabs.has(id) || this.#rust.has_socket(store, id);
    const tabs = (await this.#api.tabs.query({ cookieStoreId: store })).filter(mayHaveOne);
    // A reload would send the page's own form again, and a fragment would only scroll.
    return Promise.allSettled(
      tabs.map(({ id = -1, url = "" }) => this.#api.tabs.update(id, { url: url.split("#")[0] })),
    );
  }
}
