// Firefox sends a request again if a connection that it has reused closes before the answer, even a POST, and no
// extension hears of that. So while a run may write, its tab keeps no connection for reuse.

type Request = browser.webRequest._OnBeforeSendHeadersDetails;

/** Needs `webRequest`, which only foxlend has. HTTP/2 has no such header. */
export async function withoutReuse<Result>(tabId: number, work: () => Promise<Result>): Promise<Result> {
  const event = browser.webRequest?.onBeforeSendHeaders;
  const close = ({ requestHeaders = [] }: Request): browser.webRequest.BlockingResponse => ({
    requestHeaders: requestHeaders.map((own) =>
      /^keep-alive$/i.test(own.value ?? "") ? { ...own, value: "close" } : own,
    ),
  });
  event?.addListener(close, { urls: ["http://*/*", "https://*/*"], tabId }, ["blocking", "requestHeaders"]);
  return work().finally(() => event?.removeListener(close));
}
