// From version 155, Firefox can tie a site to a container. A tab that goes to such a site, by a link or a redirect,
// makes its request in that container, with the user's own cookies.

import type { BrowserLike } from "./browser.ts";
import type { BlockedRequest, Loan, RequestDetails } from "./data.ts";
import { isUsersOwn } from "./guard.ts";
import { standby } from "./standby.ts";

interface Associations {
  getSiteAssociation(details: { site: string }): Promise<{ cookieStoreId: string } | null>;
}

/** Blocks a page load that a loan's tab makes outside the loan. Gives the listener's switch. */
export function watchSwitches(
  given: BrowserLike,
  loans: () => Promise<Loan[]>,
  report: (blocked: Omit<BlockedRequest, "at">) => void,
): (on: boolean) => void {
  const { tabs } = given as unknown as typeof browser;
  const associations = given.contextualIdentities as Associations;
  async function judge(request: RequestDetails & { tabId: number }): Promise<{ cancel: true } | undefined> {
    const { tabId, url, type, originUrl } = request;
    const { cookieStoreId: store } = await tabs.get(tabId).catch(() => request);
    if (isUsersOwn(store)) return undefined;
    // After a redirect, the request still claims to be from the container that it began in.
    const host = new URL(url).hostname;
    const tied = await associations.getSiteAssociation({ site: host }).catch(() => null);
    if (store === request.cookieStoreId && store === (tied?.cookieStoreId ?? store)) return undefined;
    // With no record, any container might be a loan's.
    const loanId = await loans().then(
      (all) => all.find(({ cookieStoreId }) => cookieStoreId === store)?.id,
      () => "unknown",
    );
    if (loanId === undefined) return undefined;
    const initiator = originUrl ? { initiator: originUrl } : {};
    report({ loanId, reason: "other-container", host, url, type, ...initiator, layer: "webRequest" });
    return { cancel: true };
  }
  const event = "getSiteAssociation" in associations ? given.webRequest.onBeforeRequest : undefined;
  return standby(event, judge, { urls: ["<all_urls>"], types: ["main_frame"] }, ["blocking"]);
}
