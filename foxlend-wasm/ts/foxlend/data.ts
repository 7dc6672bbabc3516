// The data that foxlend takes and gives. Times are epoch milliseconds.

import type { BlockReason, Loan } from "../../generated/data.ts";
import type { PublicSuffix, Scope } from "../foxgate/data.ts";

export type { BlockReason, Loan, LoanState, SkippedCookie, StorageReport } from "../../generated/data.ts";

/** The terms of a loan. */
export interface LendOptions {
  /** A bare host; with `local`, a host and its port. */
  domain: string;
  scope: Scope;
  ttlMs: number;
  /** The whole site (the default), or the one host. */
  match?: "site" | "host" | undefined;
  /** More hosts that the loan may reach: `host` or `*.host`, either with `:port`. */
  allow?: readonly string[] | undefined;
  /** Hosts that may serve images, styles, fonts and scripts, but not be visited or posted to. */
  assets?: readonly string[] | undefined;
  /** The first page. */
  url?: string | undefined;
  hidden?: boolean | undefined;
  /** The tools that the grant covers. */
  tools?: readonly string[] | undefined;
  /** Copy localStorage, IndexedDB and the open tab's sessionStorage too. Needs the `scripting` permission. */
  storage?: boolean | undefined;
  /** The `cookieStoreId` that holds the login. */
  from?: string | undefined;
  /** Lend a dev server, such as `localhost:3000`, for that port alone. */
  local?: boolean | undefined;
  /** Copy nothing: a fenced container that is signed out. */
  signedOut?: boolean | undefined;
}

/** The guard's answer. */
export type Verdict = { block: false } | { block: true; loanId: string; reason: BlockReason; host?: string };

/** What the guard reads of a request. */
export interface RequestInfo {
  url: string;
  type: string;
  cookieStoreId?: string | undefined;
  method?: string | undefined;
}

/** A request, as `webRequest` and `proxy` describe it. */
export interface RequestDetails extends RequestInfo {
  originUrl?: string | undefined;
  documentUrl?: string | undefined;
  proxyInfo?: { type?: string } | null | undefined;
}

/** A request that the guard stopped. `url` is whole, so it may hold whatever the page tried to leak. */
export interface BlockedRequest {
  loanId: string;
  url: string;
  host?: string;
  type: string;
  initiator?: string;
  layer: "webRequest" | "proxy";
  reason: BlockReason;
  at: number;
}

/** A loan that has been cleaned up. */
export interface RevokedEvent {
  loan: Loan;
  reason: "user" | "ttl" | "startup" | "permission";
}

/** The site gave the loan a new value for a lent cookie, so the user's own copy may have stopped working. */
export interface RotatedEvent {
  loanId: string;
  name: string;
  domain: string;
}

/** Firefox's `browser.publicSuffix`. */
export interface PublicSuffixApi extends PublicSuffix {
  getKnownSuffix?(host: string): string | null | undefined;
}

/** What `loanPatterns` takes. */
export interface PatternInput {
  host: string;
  match: "site" | "host";
  allow: readonly string[];
  publicSuffix: PublicSuffix;
}

/** What `planCopy` takes. */
export interface CopyOptions {
  host: string;
  match: "site" | "host";
  patterns: readonly string[];
  storeId: string;
  endsAt: number;
  now: number;
  publicSuffix: PublicSuffix;
}

interface CookieFields {
  name: string;
  value: string;
  path: string;
  secure: boolean;
  httpOnly: boolean;
  sameSite?: string;
  firstPartyDomain?: string;
}

interface PartitionKey {
  topLevelSite?: string | undefined;
  hasCrossSiteAncestor?: boolean | undefined;
}

/** A `cookies.Cookie`. */
export interface Cookie extends CookieFields {
  domain: string;
  hostOnly: boolean;
  session: boolean;
  expirationDate?: number | undefined;
  storeId?: string;
  partitionKey?: PartitionKey | null | undefined;
}

/** The details of a `cookies.set` call. */
export interface CookieSetDetails extends CookieFields {
  url: string;
  domain?: string;
  expirationDate: number;
  storeId: string;
  partitionKey?: PartitionKey;
}

/** A Firefox container. */
export interface ContextualIdentity {
  cookieStoreId: string;
  name: string;
  color: string;
  icon: string;
}

/** A proxy, as `proxy.onRequest` answers it. */
export interface ProxyInfo {
  type: string;
  host: string;
  port: number;
  proxyDNS?: boolean;
}
