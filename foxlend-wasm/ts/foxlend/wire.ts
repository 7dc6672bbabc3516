// The listeners that hold a loan to its scope. As in the guard, every fault must end in "block".
//
// Firefox shows a request's body to one event and its headers to a later one, so the ruling is made at the second.
// By then the fence has stopped whatever was bound for another host.

import type { WireCore } from "../../generated/core.js";
import type { Receipt as CoreReceipt, Shape } from "../../generated/data.ts";
import { type Body, bodyOf, type RequestBody } from "./body.ts";
import type { BrowserLike } from "./browser.ts";
import { emitter } from "./emitter.ts";
import { isUsersOwn } from "./guard.ts";
import { Holds } from "./holds.ts";
import type { ResponseDetails } from "./responses.ts";
import { standby } from "./standby.ts";
import type { AskAboutWrite, Receipt, Wire } from "./wire-data.ts";

interface Details extends Omit<ResponseDetails, "statusCode"> {
  method: string;
  originUrl?: string;
  documentId?: string;
  parentDocumentId?: string;
  requestBody?: RequestBody | null;
  requestHeaders?: { name: string; value?: string }[];
}

type Ruling = { receipt: CoreReceipt; hold?: undefined } | { receipt: CoreReceipt; hold: number; shapes: Shape[] };
type Answer = { cancel: true } | undefined;

/** A request that may write, from its ruling until its answer. */
interface Flight {
  store: string;
  tabId: number;
  wasHeld: boolean;
  receipt?: Receipt;
  /** Aborted when it has landed. */
  over: AbortController;
}

export interface WireOptions {
  browser: BrowserLike;
  rust: WireCore;
  now(): number;
  ask: AskAboutWrite | undefined;
  rulesKey: string;
  /** Called when a container is confined or set free. */
  onChange(): void;
}

export interface InstalledWire {
  wire: Wire;
  turn(on: boolean): void;
  hear(response: ResponseDetails): void;
}

/** The other types, such as images, are always a GET with Firefox's own headers. */
const TYPES = ["main_frame", "sub_frame", "xmlhttprequest", "beacon", "ping", "csp_report", "object", "other"];
const CREDENTIALS = /^(cookie|authorization|proxy-authorization)$/i;
const BODIES_KEPT = 100;
/** A page that reads by POST has loaded once it has sent none for so long; and this is the longest wait for that. */
const [QUIET_MS, LOADING_MS] = [300, 3000];
/** The longest wait for the answer to a request that was held, and for a tab to name its documents. */
const [ANSWER_MS, DOCUMENTS_MS] = [30_000, 1500];
/** What has been learnt of a loan's pages is kept in memory, and Firefox unloads a page that is idle for 30 s. */
const HEARTBEAT_MS = 10_000;

const pause = (ms: number): Promise<undefined> => new Promise((resolve) => setTimeout(resolve, ms));

export function installWire({ browser: given, rust, now, ask, rulesKey, onChange }: WireOptions): InstalledWire {
  const api = given as unknown as typeof browser;
  const holds = new Holds(rust, now, ask, given.storage.local, rulesKey);
  const receipts = emitter<Receipt>();
  const bodies = new Map<string, Body>();
  const flights = new Map<string, Flight>();
  /** The tabs that an agent has acted in or that have loaded a page, and whether their documents have been named. */
  const tabs = new Map<number, { store: string; isNamed: boolean; stirredAt: number }>();
  let [count, heartbeat]: [number, ReturnType<typeof setInterval> | undefined] = [0, undefined];

  function visit({ cookieStoreId: store = "", tabId, url }: Omit<ResponseDetails, "statusCode">, hasArrived: boolean) {
    rust.visit(store, tabId, url, hasArrived, now());
    if (rust.watches(store)) tabs.set(tabId, { store, isNamed: false, stirredAt: 0 });
  }

  function land(requestId: string, status?: number): void {
    const flight = flights.get(requestId);
    flights.delete(requestId);
    if (flight?.receipt && status) receipts.emit({ ...flight.receipt, status });
    const tab = flight && tabs.get(flight.tabId);
    if (tab) tab.stirredAt = performance.now();
    flight?.over.abort();
  }

  function noteBody(details: Details): undefined {
    if (isUsersOwn(details.cookieStoreId)) return;
    if (details.method === "GET") return void (details.type === "main_frame" && visit(details, false));
    bodies.set(details.requestId, bodyOf(details.requestBody, rust.max_body_bytes()));
    // A request that a service worker answers never gets as far as its headers.
    if (bodies.size > BODIES_KEPT) bodies.delete(bodies.keys().next().value ?? "");
  }

  function judge(details: Details): Answer | Promise<Answer> {
    const { requestId, cookieStoreId: store = "", tabId, method, url, type, originUrl, requestHeaders = [] } = details;
    if (!rust.watches(store)) return undefined;
    const headers = requestHeaders
      .filter(({ name }) => !CREDENTIALS.test(name))
      .map((own) => [own.name, own.value ?? ""]);
    const documents = [details.documentId, details.parentDocumentId].filter(Boolean);
    const body = bodies.get(requestId) ?? (method === "GET" ? "none" : "unread");
    const request = { method, url, cookieStoreId: store, type, tabId, documents, originUrl, headers, body };
    const ruling: Ruling | undefined = rust.judge(request, now());
    if (!ruling) return undefined;
    const flight: Flight = { store, tabId, wasHeld: ruling.hold !== undefined, over: new AbortController() };
    land(requestId);
    flights.set(requestId, flight);
    const conclude = (receipt: CoreReceipt): Answer => {
      flight.receipt = { ...receipt, id: `${receipt.at}-${++count}` };
      receipts.emit(flight.receipt);
      if (receipt.sent) return undefined;
      land(requestId);
      return { cancel: true };
    };
    if (ruling.hold === undefined) return conclude(ruling.receipt);
    const { sent: _, reason: __, ...write } = ruling.receipt;
    return holds.decide(ruling.hold, { ...write, shapes: ruling.shapes }, flight.over.signal).then(conclude);
  }

  function rule(details: Details): Answer | Promise<Answer> {
    const fault = (): Answer => {
      land(details.requestId);
      return { cancel: true };
    };
    try {
      const answer = isUsersOwn(details.cookieStoreId) ? undefined : judge(details);
      return answer instanceof Promise ? answer.catch(fault) : answer;
    } catch {
      return fault();
    }
  }

  function fail({ requestId }: Details): void {
    bodies.delete(requestId);
    land(requestId);
  }

  const filter = { urls: ["<all_urls>"], types: TYPES };
  const switches = [
    // Blocking, as Firefox hands other events over in batches, which may come after the next event.
    standby(given.webRequest.onBeforeRequest, noteBody, filter, ["blocking", "requestBody"]),
    standby(given.webRequest.onBeforeSendHeaders, rule, filter, ["blocking", "requestHeaders"]),
    standby(given.webRequest.onErrorOccurred, fail, filter),
  ];

  /** A worker with no tab may be working for any tab of its container. */
  const flightsOf = (tabId: number): Flight[] =>
    [...flights.values()].filter(
      (own) => own.tabId === tabId || (own.tabId < 0 && own.store === tabs.get(tabId)?.store),
    );

  async function documentsOf(tabId: number): Promise<string[]> {
    const within = async (target: { allFrames?: boolean }): Promise<{ frameId: number; documentId?: string }[]> => {
      const asking = api.scripting.executeScript({
        target: { tabId, ...target },
        func: () => 0,
        injectImmediately: true,
      });
      return (await Promise.race([asking, pause(DOCUMENTS_MS)])) ?? [];
    };
    // A frame that never answers holds up the call to all of them.
    const asked = await Promise.allSettled([within({}), within({ allFrames: true })]);
    return asked
      .flatMap((own) => (own.status === "fulfilled" ? own.value : []))
      .flatMap((own) => own?.documentId ?? []);
  }

  const wire: Wire = {
    async begin(tabId, step) {
      const store = tabs.get(tabId)?.store ?? (await api.tabs.get(tabId)).cookieStoreId ?? "";
      if (!rust.watches(store)) return { postsOnLoad: false };
      const isBusy = (): boolean =>
        flightsOf(tabId).length > 0 || performance.now() - (tabs.get(tabId)?.stirredAt ?? 0) < QUIET_MS;
      const waits = rust.posts_on_load(store) && rust.is_loading(store, tabId, now());
      for (const end = performance.now() + LOADING_MS; waits && isBusy() && performance.now() < end; ) await pause(25);
      const isNamed = tabs.get(tabId)?.isNamed;
      tabs.set(tabId, { store, isNamed: true, stirredAt: 0 });
      rust.begin(store, tabId, step, isNamed ? [] : await documentsOf(tabId));
      return { postsOnLoad: rust.posts_on_load(store) };
    },
    async settle(tabId, othersMs = 0) {
      const end = performance.now() + othersMs;
      const isDue = ({ wasHeld, receipt }: Flight): boolean =>
        !receipt ||
        (wasHeld
          ? now() - receipt.at < rust.max_hold_ms() + ANSWER_MS
          : receipt.reason !== "site" && performance.now() < end);
      let hasWaited = false;
      for (; flightsOf(tabId).some(isDue); hasWaited = true) await pause(10);
      return hasWaited;
    },
    end: (tabId) => rust.end(tabs.get(tabId)?.store ?? "", tabId, now()),
    confine(store, scope) {
      rust.confine(store, scope);
      if (scope === undefined) drop(store);
      onChange();
    },
    rules: () => holds.rules(),
    removeRule: (id) => holds.removeRule(id),
    onReceipt: receipts.event,
  };

  /** Blocks what a container still has waiting. */
  function drop(store: string): void {
    for (const [requestId, flight] of flights) if (flight.store === store) land(requestId);
    for (const [tabId, tab] of tabs) if (tab.store === store) tabs.delete(tabId);
  }

  return {
    wire: Object.freeze(wire),
    turn(on) {
      for (const turn of switches) turn(on);
      if (!on) clearInterval(heartbeat);
      heartbeat = on ? (heartbeat ?? setInterval(() => api.runtime.getPlatformInfo(), HEARTBEAT_MS)) : undefined;
    },
    hear(response) {
      const { requestId, statusCode, type } = response;
      // After a challenge for a password, the same request is sent again.
      if (statusCode !== 401) bodies.delete(requestId);
      land(requestId, statusCode);
      const isPage =
        statusCode !== 204 && statusCode !== 205 && (statusCode < 300 || statusCode >= 400 || statusCode === 304);
      if (type === "main_frame" && isPage) visit(response, true);
    },
  };
}
