// A clean container has no fence, so the user is asked before it shows an agent a host of their own network.

import { isNearby } from "../base/core.ts";
import { ask } from "../base/questions.ts";

type Request = browser.webRequest._OnBeforeRequestDetails & { proxyInfo?: { type: string } | null };

/** Watches a container, and gives the function that ends that. */
export function guardNetwork(store: string): () => void {
  const [answers, over] = [new Map<string, Promise<boolean>>(), new AbortController()];

  async function mayReach({ url, proxyInfo }: Request): Promise<boolean> {
    const host = new URL(url).hostname.replace(/^\[|\]$/g, "");
    // A proxy resolves the name itself, and a lookup here would go round it.
    const isProxied = proxyInfo && proxyInfo.type !== "direct";
    const found = isProxied ? undefined : await browser.dns.resolve(host).catch(() => undefined);
    if (![host, ...(found?.addresses ?? [])].some(isNearby)) return true;
    if (!answers.has(host)) answers.set(host, ask({ kind: "nearby", url }, over.signal).then(Boolean));
    return answers.get(host) ?? false;
  }

  async function judge(request: Request): Promise<{ cancel: boolean }> {
    return { cancel: !(await mayReach(request).catch(() => false)) };
  }
  const listener = (request: Request): Promise<{ cancel: boolean }> | undefined =>
    request.cookieStoreId === store ? judge(request) : undefined;
  const { onBeforeRequest } = browser.webRequest;
  onBeforeRequest.addListener(listener, { urls: ["http://*/*", "https://*/*"], types: ["main_frame", "sub_frame"] }, [
    "blocking",
  ]);
  return () => {
    onBeforeRequest.removeListener(listener);
    over.abort();
  };
}
