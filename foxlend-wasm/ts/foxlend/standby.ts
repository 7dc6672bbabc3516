// Listeners that are needed only while there are loans. A blocking one slows the user's own tabs too.
//
// Each is added in the first turn all the same: Firefox hands the event that woke the page only to such a listener.
// It goes on waking an event page for one that has been switched off and on again.

import { type BrowserEvent, listen } from "./browser.ts";

/** Adds a listener, and gives the function that switches it on or off. */
export function standby<Detail>(
  event: BrowserEvent | undefined,
  listener: (detail: Detail) => unknown,
  ...options: unknown[]
): (on: boolean) => void {
  let isOn = false;
  const turn = (on: boolean): void => {
    if (on && !isOn) listen(event, listener, ...options);
    if (!on && isOn) event?.removeListener?.(listener as never);
    isOn = on;
  };
  turn(true);
  return turn;
}
