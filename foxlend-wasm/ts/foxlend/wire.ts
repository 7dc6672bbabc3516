// The listeners that hold a loan to its scope. As in the guard, every fault must end in "block".
//
// Firefox shows a request's body to one event and its headers to a later one, so the ruling is made at the second.
// By then the fence has stopped whatever was bound for another host.

import type { WireCore } from "../../generated/core.js";
import type { Receipt as CoreReceipt, Shape } from "../../generated/data.ts";
import { type Body, bodyOf, type RequestBody } from "./body.ts";
import type { BrowserLike } from "./browser.ts";
import type { RequestDetails } from "./data.ts";
import { type Flight, Flights } from "./flights.ts";
import { isUsersOwn } from "./guard.ts";
import { Holds } from "./holds.ts";
import { type Header, installOnce, isSafe, type Sending } from "./once.ts";
import type { ResponseDetails } from "./responses.ts";
import { standby } from "./standby.ts";
import { Steps } from "./steps.ts";
import type { AskAboutWrite, Wire } from "./wire-data.ts";

interface Details extends Sending {
  type: string;
  requestBody?: RequestBody | null;
}

type Ruling = { receipt: CoreReceipt; hold?: number; shapes: Shape[]; isDraft?: boolean };
type Answer = { cancel: true } | { requestHeaders: Header[] } | undefined;

export interface WireOptions {
  browser: BrowserLike;
  rust: WireCore;
  now(): number;
  ask: AskAboutWrite | undefined;
  rulesKey: string;
  /** Called when there may be something more or less to watch. */
  onChange(): void;
}

export interface InstalledWire {
  wire: Wire;
  /** Whether it has something to do, though no loan may live. */
  isNeeded(): boolean;
  turn(on: boolean): void;
  /** Sees what the guard has let through. It keeps a body, picks a connection, and rules on an image or the like. */
  inspect(layer: "webRequest" | "proxy", request: RequestDetails): object | undefined | Promise<Answer>;
  hear(response: ResponseDetails): void;
  /** Loads afresh the pages of a container that have a WebSocket, which nothing else can close. */
  closeSockets(store: string): Promise<unknown>;
}

/** The other types are always a GET with Firefox's own headers, so a second listener is spared them. */
const TYPES = "main_frame sub_frame xmlhttprequest websocket beacon ping csp_report object other".split(" ");
const CREDENTIALS = /^(cookie|authorization|proxy-authorization)$/i;
const BODIES_KEPT = 100;
/** What has been learnt of a loan's pages is kept in memory, and Firefox unloads a page that is idle for 30 s. */
const HEARTBEAT_MS = 10_000;
const BLOCK = { cancel: true } as const;

export function installWire({ browser: given, rust, now, ask, rulesKey, onChange }: WireOptions): InstalledWire {
  const api = given as unknown as typeof browser;
  const holds = new Holds(rust, now, ask, given.storage.local, rulesKey);
  const [bodies, flights] = [new Map<string, Body>(), new Flights()];
  const steps = new Steps(api, rust, now, flights);
  /** The tabs and containers whose writes go once, though they are held to no scope. */
  const guarded: (number | string)[] = [];
  const isWatched = ({ cookieStoreId: store }: Sending): boolean => !isUsersOwn(store) && rust.watches(store ?? "");
  const isGuarded = (own: Sending): boolean => guarded.includes(own.tabId) || guarded.includes(own.cookieStoreId ?? "");
  const goesOnce = (own: Sending): boolean =>
    isGuarded(own) || (!isUsersOwn(own.cookieStoreId) && rust.knows(own.cookieStoreId ?? ""));
  const once = installOnce(given, goesOnce);
  let heartbeat: ReturnType<typeof setInterval> | undefined;

  function stayAwake(): void {
    heartbeat ??= setInterval(() => api.runtime.getPlatformInfo(), HEARTBEAT_MS);
  }

  function noteBody(details: Details): undefined {
    if (isUsersOwn(details.cookieStoreId) || (details.method ?? "GET") === "GET") return;
    bodies.set(details.requestId, bodyOf(details.requestBody, rust.max_body_bytes()));
    // A request that a service worker answers never gets as far as its headers.
    if (bodies.size > BODIES_KEPT) bodies.delete(bodies.keys().next().value ?? "");
  }

  function waitFor(flight: Flight, { receipt, hold = 0, shapes, isDraft }: Ruling): Promise<CoreReceipt> {
    const { sent: _, reason: __, ...write } = receipt;
    flight.write = { ...write, shapes };
    if (!isDraft) return holds.decide(hold, flight.write, flight.over.signal);
    return new Promise((resolve) => {
      flight.release = () => {
        flight.release = undefined;
        resolve(rust.release(hold, now()));
      };
    });
  }

  function letThrough(details: Details, mayWrite: boolean): Answer {
    const requestHeaders = details.requestHeaders && once.headersFor(details, mayWrite);
    return requestHeaders && { requestHeaders };
  }

  function judge(details: Details): Answer | Promise<Answer> {
    const { requestId, cookieStoreId: store = "", tabId, method, url, type, requestHeaders = [] } = details;
    if (once.isRepeat(details)) return BLOCK;
    if (!TYPES.includes(type) && !rust.is_suspect(url)) return undefined;
    if (!isWatched(details)) return goesOnce(details) ? letThrough(details, !isSafe(method)) : undefined;
    const headers = requestHeaders
      .filter(({ name }) => !CREDENTIALS.test(name))
      .map((own) => [own.name, own.value ?? ""]);
    const body = bodies.get(requestId) ?? (method === "GET" ? "none" : "unread");
    const ruling: Ruling | undefined = rust.judge(
      { method, url, cookieStoreId: store, type, tabId, headers, body },
      now(),
    );
    if (!ruling) return letThrough(details, false);
    stayAwake();
    const flight = flights.start(requestId, store, tabId);
    const conclude = (receipt: CoreReceipt): Answer => {
      if (!flights.conclude(requestId, flight, receipt)) return BLOCK;
      return type === "websocket" ? undefined : letThrough(details, receipt.reason !== "site");
    };
    return ruling.hold === undefined ? conclude(ruling.receipt) : waitFor(flight, ruling).then(conclude);
  }

  function rule(details: Details): Answer | Promise<Answer> {
    const fault = (): Answer => {
      flights.land(details.requestId);
      return BLOCK;
    };
    try {
      const answer = isUsersOwn(details.cookieStoreId) && !isGuarded(details) ? undefined : judge(details);
      return answer instanceof Promise ? answer.catch(fault) : answer;
    } catch {
      return fault();
    }
  }

  function fail(details: Details): void {
    bodies.delete(details.requestId);
    once.hear(details);
    steps.stir(flights.land(details.requestId));
  }

  const filter = { urls: ["<all_urls>"], types: TYPES };
  const switches = [
    standby(given.webRequest.onBeforeSendHeaders, rule, filter, ["blocking", "requestHeaders"]),
    standby(given.webRequest.onErrorOccurred, fail, { urls: filter.urls }),
    once.turn,
  ];

  const wire: Wire = {
    begin(tabId, step) {
      stayAwake();
      if (step.approved) once.forgetReaders();
      return steps.begin(tabId, step);
    },
    settle: (tabId, othersMs = 0) => steps.settle(tabId, othersMs),
    state: (tabId) => steps.state(tabId),
    end: (tabId) => steps.end(tabId),
    confine(store, scope) {
      rust.confine(store, scope);
      if (scope === undefined) steps.drop(store);
      onChange();
    },
    sendOnce(place) {
      guarded.push(place);
      onChange();
      let isOver = false;
      return () => {
        if (!isOver) guarded.splice(guarded.indexOf(place), 1);
        isOver = true;
        onChange();
      };
    },
    rules: () => holds.rules(),
    removeRule: (id) => holds.removeRule(id),
    onReceipt: flights.receipts.event,
  };

  return {
    wire: Object.freeze(wire),
    isNeeded: () => guarded.length > 0,
    turn(on) {
      for (const turn of switches) turn(on);
      if (on) return;
      clearInterval(heartbeat);
      heartbeat = undefined;
    },
    inspect(layer, request) {
      const details = request as unknown as Details;
      if (layer === "webRequest" && !TYPES.includes(request.type)) return rule(details);
      try {
        return layer === "proxy" ? once.pool(details) : noteBody(details);
      } catch {
        // A body that has not been kept cannot be classed, and a write with no pool asks for `100 Continue`.
        return undefined;
      }
    },
    hear(response) {
      const { requestId, statusCode: status, type, url, responseHeaders = [] } = response;
      once.hear(response);
      if (isUsersOwn(response.cookieStoreId)) return;
      // After a challenge for a password, the same request is sent again.
      if (status !== 401) bodies.delete(requestId);
      const isRedirect = status >= 300 && status < 400 && status !== 304;
      const onward = isRedirect ? responseHeaders.find(({ name }) => /^location$/i.test(name))?.value : undefined;
      const location = onward && URL.parse(onward, url)?.href.split(/[?#;]/)[0];
      steps.stir(flights.land(requestId, { status, ...(location && { location }) }));
      if (type === "main_frame" && !isRedirect && status !== 204 && status !== 205) steps.arrive(response);
    },
    closeSockets: (store) => steps.closeSockets(store),
  };
}
