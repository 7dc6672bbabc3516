// The two listeners that fence a loan. Firefox reads a throw as "pass", so every fault here, a wasm trap
// included, must end in "block". That is why this part is not in Rust.

import { type LenderCore, Ruling } from "../../generated/core.js";
import type { BrowserLike } from "./browser.ts";
import type { BlockedRequest, ProxyInfo, RequestDetails, Verdict } from "./data.ts";
import { standby } from "./standby.ts";

type Say = object | undefined | Promise<object | undefined>;

export interface GuardOptions {
  browser: BrowserLike;
  rust: LenderCore;
  /** It never throws. */
  now(): number;
  /** Absent where the proxy layer is off. */
  deadProxy: ProxyInfo | undefined;
  report(blocked: BlockedRequest): void;
  /** Has the last word on what each layer lets through, the user's own requests included. It never throws. */
  inspect: ((layer: BlockedRequest["layer"], request: RequestDetails) => Say) | undefined;
}

type Refusal = Extract<Verdict, { block: true }>;
type Answer = Refusal | undefined;

const FAULT: Refusal = { block: true, loanId: "unknown", reason: "error" };

export const isUsersOwn = (store: string | undefined): boolean =>
  !store || store === "firefox-default" || store === "firefox-private";

/** Gives the listeners' switch. */
export function installGuard(options: GuardOptions): (on: boolean) => void {
  const { browser, rust, now: time, deadProxy, report, inspect } = options;
  let reading: Promise<unknown> | undefined;
  /** A page's requests to one host share the lookup that is under way. */
  const lookups = new Map<string, Promise<Verdict>>();

  function judge(details: RequestDetails, lookUp: boolean): Answer | Promise<Answer> {
    const { url, cookieStoreId = "", type = "", method = "GET" } = details;
    const at = time();
    const ruling = rust.judge(url, cookieStoreId, type, method, at);
    if (ruling === Ruling.Block) return rust.explain(url, cookieStoreId, type, method, at);
    const proxied = (details.proxyInfo?.type ?? "direct") !== "direct";
    if (ruling === Ruling.Unfenced || !lookUp || proxied || !browser.dns) return undefined;
    const name = rust.name_to_look_up(url, cookieStoreId, at);
    if (name === undefined) return undefined;
    const key = `${cookieStoreId} ${name}`;
    const lookup = lookups.get(key) ?? rust.look_up(url, cookieStoreId).finally(() => lookups.delete(key));
    lookups.set(key, lookup);
    // The loan may end while the name resolves.
    return lookup.then((verdict: Verdict) => (verdict.block ? verdict : judge(details, false)));
  }

  function answer(details: RequestDetails, lookUp: boolean): Answer | Promise<Answer> {
    try {
      if (rust.is_ready()) return judge(details, lookUp);
      reading ??= rust
        .loans()
        .catch(() => undefined)
        .finally(() => {
          reading = undefined;
        });
      return reading.then(() => judge(details, lookUp));
    } catch {
      return FAULT;
    }
  }

  function layer(name: BlockedRequest["layer"], block: () => object) {
    return (details: RequestDetails): Say => {
      if (isUsersOwn(details.cookieStoreId)) return inspect?.(name, details);
      const conclude = (refusal: Answer): Say => {
        // Never `null`: to `proxy.onRequest` that means "skip the user's own proxy".
        if (!refusal) return inspect?.(name, details);
        if (name === "webRequest" || details.type === "speculative") {
          const { block: _, ...cause } = refusal;
          const initiator = details.originUrl ?? details.documentUrl;
          report({
            ...cause,
            url: details.url,
            type: details.type,
            ...(initiator ? { initiator } : {}),
            layer: name,
            at: time(),
          });
        }
        return block();
      };
      // Only `webRequest` learns whether the request is proxied, so the name is looked up there.
      const result = answer(details, name === "webRequest");
      return result instanceof Promise ? result.then(conclude, () => conclude(FAULT)) : conclude(result);
    };
  }

  const everything = { urls: ["<all_urls>"] };
  const cancel = layer("webRequest", () => ({ cancel: true }));
  // The closing `null` stops Firefox from failing over to the user's proxy or to a direct connection.
  const divert = layer("proxy", () => [{ ...deadProxy }, null]);
  const switches = [
    standby(
      browser.webRequest.onBeforeRequest,
      cancel,
      everything,
      inspect ? ["blocking", "requestBody"] : ["blocking"],
    ),
    standby(deadProxy && browser.proxy?.onRequest, divert, everything),
  ];
  return (on) => {
    for (const turn of switches) turn(on);
  };
}
