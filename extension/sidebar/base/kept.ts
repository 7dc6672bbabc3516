// Text that is still there when the sidebar is opened again. It may hold a password, so it is kept in memory alone.

import { useEffect, useState } from "preact/hooks";

/** What is typed beside a private window goes with its sidebar. */
const session = browser.extension.inIncognitoContext ? undefined : browser.storage.session;

export function useKeptText(name: string): [text: string, setText: (text: string) => void] {
  const key = `typed:${name}`;
  const [text, setText] = useState("");
  useEffect(() => void session?.get(key).then((kept) => setText((typed) => typed || (kept[key] ?? ""))), [key]);
  function keep(next: string): void {
    setText(next);
    session?.set({ [key]: next });
  }
  return [text, keep];
}
