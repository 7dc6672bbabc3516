// The data that foxlend takes and gives. Times are epoch milliseconds.

import type { PublicSuffix, Scope } from "../foxgate/data.ts";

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

/** Where a loan is in its life. */
export type LoanState = "creating" | "active" | "revoking";

/** One of the site's cookies that was not copied. */
export interface SkippedCookie {
  name: string;
  domain: string;
  reason: "other-partition" | "not-allowed" | "expired" | "set-failed";
  message?: string;
}

/** How many keys and records were copied, and what could not be. */
export interface StorageReport {
  localStorage: number;
  sessionStorage: number;
  indexedDB: number;
  skipped: string[];
}

/** One lent login. It holds no secret. */
export interface Loan {
  id: string;
  state: LoanState;
  domain: string;
  site: string;
  patterns: string[];
  scope: Scope;
  match: "site" | "host";
  allow: string[];
  assets?: string[];
  url: string;
  createdAt: number;
  expiresAt: number;
  containerName: string;
  copied: number;
  skipped: SkippedCookie[];
  hidden: boolean;
  from?: string;
  storage?: StorageReport;
  /** Whether the lent host has a private address, where that is known. */
  privateSite?: boolean;
  /** The clock went back during the loan, so it counts as ended. */
  lapsed?: boolean;
  cookieStoreId?: string;
  grantRequested?: boolean;
  grantId?: string;
  tabId?: number;
}

/** Why a request was blocked. */
export type BlockReason = "no-state" | "revoking" | "expired" | "bad-url" | "not-allowed" | "private-address" | "error";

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
