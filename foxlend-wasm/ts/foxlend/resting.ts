// Takes the guard out of the user's own page loads while nothing is lent.

import { type BrowserLike, listen } from "./browser.ts";
import type { Listenable } from "./emitter.ts";

/** A request may trail in from a container that has been removed, such as a beacon. */
const TRAIL_MS = 60_000;
/** Half of the time after which Firefox unloads an idle event page. */
const NAP_MS = 15_000;

/** Wraps the guard's switch. Turning it on takes effect at once, and turning it off only once that is safe. */
export function resting(
  given: BrowserLike,
  turn: (on: boolean) => void,
  onRevoked: Listenable<unknown>,
): (on: boolean) => void {
  const { runtime } = given as unknown as typeof browser;
  // Firefox forgets the removed listener of a persistent page, and would let requests by at its next start.
  if (runtime.getManifest?.().manifest_version !== 3) return () => undefined;
  const { onBeforeRequest } = given.webRequest;
  let isNeeded = true;
  let trail: ReturnType<typeof setTimeout> | undefined;
  let nap: ReturnType<typeof setTimeout> | undefined;

  /** A request waits for a sleeping page to start. Hearing of one now and then keeps it up while the user browses. */
  function doze(): void {
    onBeforeRequest.removeListener?.(doze as never);
    clearTimeout(nap);
    nap = setTimeout(() => listen(onBeforeRequest, doze, { urls: ["<all_urls>"] }), NAP_MS);
  }
  function apply(): void {
    const isOn = isNeeded || trail !== undefined;
    turn(isOn);
    if (!isOn && nap === undefined) doze();
  }
  function linger(): void {
    clearTimeout(trail);
    trail = setTimeout(() => {
      trail = undefined;
      apply();
    }, TRAIL_MS);
  }
  onRevoked.addListener(linger);
  return (on) => {
    // A loan that failed halfway is undone with no event.
    if (isNeeded && !on && nap !== undefined) linger();
    isNeeded = on;
    apply();
  };
}
