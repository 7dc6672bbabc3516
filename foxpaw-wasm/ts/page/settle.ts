// `settle()`: waits for a page to fall quiet, with no action to go by.

import { rootOf } from "./native.ts";
import type { Response } from "./protocol.ts";
import { nodes } from "./registry.ts";
import { boxOf } from "./tree.ts";

const QUIET_MS = 120;
const LIST_MS = 600;
const LIMIT_MS = 1400;

export function settle(listFor: number | undefined): Promise<Response> {
  const [start, field] = [performance.now(), nodes.get(listFor ?? -1)];
  const hasList = (): boolean =>
    !field ||
    [document, rootOf(field)].some((root) => Array.from(root.querySelectorAll('[role="option"]')).some(boxOf));
  let changed = start;
  const observer = new MutationObserver(() => {
    changed = performance.now();
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  return new Promise((resolve) => {
    const timer = setInterval(() => {
      const now = performance.now();
      if (now - start < LIMIT_MS && (now - changed < QUIET_MS || (now - start < LIST_MS && !hasList()))) return;
      clearInterval(timer);
      observer.disconnect();
      resolve({});
    }, 20);
  });
}
