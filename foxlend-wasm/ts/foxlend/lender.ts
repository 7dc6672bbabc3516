// `createFoxlend`: the Rust lender, wired to the browser's events.

import { Ruling } from "../../generated/core.js";
import type { GrantInput, PublicSuffix, Scope } from "../foxgate/data.ts";
import { type BrowserLike, listen } from "./browser.ts";
import { core } from "./core.ts";
import type {
  BlockedRequest,
  Cookie,
  LendOptions,
  Loan,
  ProxyInfo,
  PublicSuffixApi,
  RevokedEvent,
  RotatedEvent,
} from "./data.ts";
import { emitter, type Listenable } from "./emitter.ts";
import { installGuard, isUsersOwn } from "./guard.ts";
import { watchResponses } from "./responses.ts";
import { resting } from "./resting.ts";
import { copyStorage, type StorageCopy } from "./storage-copy.ts";
import { watchSwitches } from "./switching.ts";
import { openTab, type TabTerms } from "./tab-opening.ts";
import { installWire } from "./wire.ts";
import type { AskAboutWrite, Wire } from "./wire-data.ts";

/** Where blocked connections are sent, to be refused. */
export const DEAD_PROXY: Readonly<ProxyInfo> = Object.freeze({
  type: "socks",
  host: "127.0.0.1",
  port: 9,
  proxyDNS: true,
});

/** How a lender is set up. */
export interface FoxlendOptions {
  browser: BrowserLike;
  /** A foxgate host, or anything with these three methods. */
  host: {
    addGrant(input: GrantInput): Promise<{ id: string }>;
    revokeGrant(id: string): Promise<unknown>;
    grants(): Promise<readonly (GrantInput & { id: string })[]>;
  };
  publicSuffix?: PublicSuffix | undefined;
  now?: (() => number) | undefined;
  /** The longest loan: a day by default. */
  maxTtlMs?: number | undefined;
  /** Whether to fence with `proxy.onRequest` too. On wherever that API exists. */
  proxyLayer?: boolean | undefined;
  /** An address that refuses connections: `127.0.0.1:9` by default. */
  deadProxy?: { host: string; port: number } | undefined;
  /** Switch DNS prefetch and preconnects off while a loan lives. On by default. */
  stopPrediction?: boolean | undefined;
  /** Switch WebRTC off, in all tabs, while a loan lives. On by default. */
  stopWebRtc?: boolean | undefined;
  storageKey?: string | undefined;
  /**
   * Whether requests that may write are held on the wire. By default those of `read` and `fill` loans are. With `true`,
   * so are those of `submit` and `pay` loans that no approved step is behind. With `false`, none is.
   */
  enforceScope?: boolean | undefined;
  /** Who is asked about a held request. Without it, each is blocked. */
  askAboutWrite?: AskAboutWrite | undefined;
}

/** Lends logins, and takes them back. */
export interface Foxlend {
  lend(options: LendOptions): Promise<Loan>;
  /** Blocks the container at once, then cleans up. Gives `false` for an unknown loan. */
  revoke(loan: Pick<Loan, "id"> | string): Promise<boolean>;
  /** Lets a live loan reach one more pattern, or only load assets from it. */
  allow(loanId: string, pattern: string, options?: { assets?: boolean }): Promise<Loan>;
  /** Moves a live loan's end to `ttlMs` from now. It never shortens one. */
  extend(loanId: string, ttlMs: number): Promise<Loan>;
  /** Gives a live loan, and its grant, another scope. Below `submit`, a page that has a WebSocket is loaded afresh. */
  rescope(loanId: string, scope: Scope): Promise<Loan>;
  listLoans(): Promise<Loan[]>;
  /** Ends loans that are due or were interrupted. It runs by itself at every start. */
  sweep(): Promise<void>;
  readonly onBlocked: Listenable<BlockedRequest>;
  readonly onRevoked: Listenable<RevokedEvent>;
  readonly onRotated: Listenable<RotatedEvent>;
  /** Absent only with `enforceScope: false`. */
  readonly wire?: Wire;
}

/** Adds the suffix list's default rule, which Firefox leaves out: under an unknown suffix, the last two labels. */
export function withDefaultRule(api: PublicSuffixApi): { getDomain(host: string): string | null } {
  return { getDomain: (host) => core().domain_with_default_rule(api, host) ?? null };
}

function deadProxyOf({ deadProxy = DEAD_PROXY, proxyLayer = true }: FoxlendOptions): ProxyInfo | undefined {
  const { host, port } = deadProxy;
  // Firefox would drop an invalid proxy and connect directly.
  if (typeof host !== "string" || !host || !Number.isInteger(port) || port < 1 || port > 65535) {
    throw new TypeError("deadProxy needs a host, and a port from 1 to 65535");
  }
  return proxyLayer ? { ...DEAD_PROXY, host, port } : undefined;
}

/** Makes a lender. Call it in the background script's first turn, so that its listeners wake the page. */
export function createFoxlend(options: FoxlendOptions): Foxlend {
  const { browser, now: clock = Date.now, storageKey = "foxlend" } = options;
  const publicSuffix = options.publicSuffix ?? (browser.publicSuffix && withDefaultRule(browser.publicSuffix));
  if (!publicSuffix) throw new TypeError('foxlend needs the "publicSuffix" permission, or the publicSuffix option');
  const now = (): number => clock();
  const [blocked, revoked, rotated] = [emitter<BlockedRequest>(), emitter<RevokedEvent>(), emitter<RotatedEvent>()];
  const rust = new (core().LenderCore)({
    ...options,
    publicSuffix,
    now,
    storageKey,
    openTab: (terms: TabTerms) => openTab(browser, terms),
    copyStorage: (job: StorageCopy) => copyStorage(browser, job),
    onRevoked: revoked.emit,
    onRotated: rotated.emit,
  });

  /** For the listeners, which must not throw. */
  function time(): number {
    try {
      const value: unknown = now();
      return typeof value === "number" ? value : Number.NaN;
    } catch {
      return Number.NaN;
    }
  }
  const wireCore =
    options.enforceScope === false ? undefined : new (core().WireCore)(rust, options.enforceScope === true);
  const [ask, rulesKey] = [options.askAboutWrite, `${storageKey}-rules`];
  let isLending = false;
  /** Has the listeners that only loans need listen, or rest. */
  function attend(): void {
    const on = isLending || watcher?.isNeeded() || (wireCore?.is_needed() ?? rust.may_have_loans());
    for (const turn of [turnGuard, turnSwitches, turnResponses, watcher?.turn]) turn?.(on);
  }

  let last: Promise<unknown> = Promise.resolve();
  function inTurn<T>(job: () => T | Promise<T>): Promise<T> {
    const result = last.then(job);
    last = result.then(attend, attend).catch(() => undefined);
    return result;
  }
  const unasked = (job: () => unknown): Promise<unknown> => inTurn(job).catch(() => undefined);
  const sweep = (): Promise<void> => rust.sweep();

  const report = (request: BlockedRequest): void => {
    blocked.emit(request);
    if (request.reason === "expired" && rust.saw_rewind()) unasked(sweep);
  };
  const deadProxy = deadProxyOf(options);
  const watcher = wireCore && installWire({ browser, rust: wireCore, now: time, ask, rulesKey, onChange: attend });
  const guard = installGuard({ browser, rust, now: time, deadProxy, report, inspect: watcher?.inspect });
  const turnGuard = resting(browser, guard, revoked.event);
  const turnSwitches = watchSwitches(
    browser,
    () => rust.loans(),
    (request) => report({ ...request, at: time() }),
  );

  const turnResponses = watchResponses(
    browser,
    ({ url, cookieStoreId = "", type }) => rust.judge(url, cookieStoreId, type, "GET", time()) !== Ruling.Unfenced,
    (response) => watcher?.hear(response),
  );
  revoked.event.addListener(({ loan }) => watcher?.wire.confine(loan.cookieStoreId ?? "", undefined));
  listen(browser.runtime.onStartup, () => unasked(sweep));
  listen(browser.alarms.onAlarm, ({ name }: { name: string }) => unasked(() => rust.alarm(name)));
  listen(browser.permissions.onRemoved, (lost?: { origins?: string[] }) =>
    unasked(() => rust.permissions_removed(lost?.origins ?? [])),
  );
  listen(browser.contextualIdentities.onCreated, (made: { contextualIdentity: { cookieStoreId: string } }) =>
    unasked(() => rust.container_created(made.contextualIdentity.cookieStoreId)),
  );
  listen(browser.cookies.onChanged, ({ removed, cookie }: { removed: boolean; cookie: Cookie }) =>
    removed || isUsersOwn(cookie.storeId) ? undefined : unasked(() => rust.cookie_set(cookie)),
  );
  unasked(sweep);

  return Object.freeze<Foxlend>({
    lend(terms) {
      const asCalled = { ...terms };
      return inTurn(async () => {
        isLending = true;
        try {
          attend();
          return await rust.lend(asCalled);
        } finally {
          isLending = false;
        }
      });
    },
    revoke(loan) {
      const id = String(typeof loan === "string" ? loan : loan?.id);
      rust.block(id);
      return inTurn(() => rust.revoke(id));
    },
    allow: (id, pattern, how) => inTurn(() => rust.allow(String(id), String(pattern), how?.assets === true)),
    extend: (id, ttlMs) => inTurn(() => rust.extend(String(id), ttlMs)),
    rescope: (id, scope) =>
      inTurn(async () => {
        const maySubmit = (own: Loan | undefined): boolean => own?.scope === "submit" || own?.scope === "pay";
        const before = ((await rust.loans()) as Loan[]).find((own) => own.id === id);
        const loan: Loan = await rust.rescope(String(id), scope);
        if (maySubmit(before) && !maySubmit(loan)) await watcher?.closeSockets(loan.cookieStoreId ?? "");
        return loan;
      }),
    listLoans: () => rust.loans(),
    sweep: () => inTurn(sweep),
    onBlocked: blocked.event,
    onRevoked: revoked.event,
    onRotated: rotated.event,
    ...(watcher && { wire: watcher.wire }),
  });
}
