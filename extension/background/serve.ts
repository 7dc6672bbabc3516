// Answers the extension's own pages.

export type Handlers = Record<string, (...args: never[]) => Promise<unknown>>;

/** What a page sends: the name of a handler, and its arguments. */
export interface Command {
  name: string;
  args: unknown[];
}

export function serve(handlers: Handlers): void {
  browser.action.onClicked.addListener(() => browser.sidebarAction.toggle());
  browser.runtime.onMessage.addListener(({ name, args }: Command, sender) => {
    // A content script speaks for a web page, so it gets no answer.
    const isOurs = sender.url?.startsWith(browser.runtime.getURL(""));
    return isOurs && Object.hasOwn(handlers, name) ? handlers[name]?.(...(args as never[])) : undefined;
  });
}
