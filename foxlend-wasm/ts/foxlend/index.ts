// The `foxlend` package: lends one site's login to a fenced container, and takes it back.

import type { PublicSuffix } from "../foxgate/data.ts";
import { core } from "./core.ts";
import type {
  Cookie,
  CookieSetDetails,
  CopyOptions,
  Loan,
  PatternInput,
  RequestInfo,
  SkippedCookie,
  Verdict,
} from "./data.ts";

export { FoxlendError, type FoxlendErrorCode } from "../errors.ts";
export type { BrowserEvent, BrowserLike } from "./browser.ts";
export type * from "./data.ts";
export * from "./emitter.ts";
export * from "./lender.ts";
export type * from "./wire-data.ts";

/** How a loan's container looks. */
export const CONTAINER = Object.freeze({ prefix: "Agent · ", color: "purple", icon: "fingerprint" } as const);

/** A bare host as a URL spells it. */
export const hostOf = (input: string): string => core().host_of(input);

/** The registrable domain of a host. An IPv4 address is its own site. */
export const siteOf = (host: string, publicSuffix: PublicSuffix): string => core().site_of(host, publicSuffix);

/** Where a loan may go. */
export const loanPatterns = (input: PatternInput): string[] => core().loan_patterns(input);

/** Which cookies a loan would get. `set` holds their values. */
export function planCopy(
  cookies: readonly Cookie[],
  options: CopyOptions,
): { set: CookieSetDetails[]; skipped: SkippedCookie[] } {
  const { publicSuffix, ...terms } = options;
  return core().plan_copy(cookies, terms, publicSuffix);
}

/** The verdict on a request. `loans` is `undefined` where they could not be read. */
export function judge(
  request: RequestInfo,
  loans: readonly Pick<Loan, "id" | "cookieStoreId" | "patterns" | "assets" | "expiresAt" | "state">[] | undefined,
  now: number,
  publicSuffix: PublicSuffix,
): Verdict {
  // Only this container's loans need cross into wasm.
  return core().judge(
    request,
    loans?.filter((loan) => loan.cookieStoreId === request.cookieStoreId),
    now,
    publicSuffix,
  );
}
