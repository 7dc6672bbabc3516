// Firefox fills saved logins into every container, and an extension cannot switch that off for one. So whatever it
// has filled in is taken out of an agent's tab before the agent reads or acts.

import { pause } from "../base/navigation.ts";
import { settings } from "../base/settings.ts";

/** A frame that is busy, or shows a dialog, does not answer. It cannot be read or acted in either. */
const ANSWER_MS = 1000;

/** Runs in each frame. Says whether anything has been wiped since it last ran. */
function wipe(): boolean {
  const world = globalThis as { autofillWiped?: boolean };
  const clear = (field: EventTarget | undefined): void => {
    if (!(field instanceof HTMLInputElement && field.value && field.matches(":autofill"))) return;
    field.value = "";
    world.autofillWiped = true;
    // The page may have copied the value into its own state.
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  };
  const search = (root: Document | ShadowRoot): void => {
    for (const element of root.querySelectorAll("*")) {
      const inner =
        element.localName === "input"
          ? null
          : (element as { openOrClosedShadowRoot?: ShadowRoot }).openOrClosedShadowRoot;
      inner ? search(inner) : clear(element);
    }
  };
  if (world.autofillWiped === undefined) {
    // Firefox marks a field only after it has sent the event. A person who has been called to the tab may use a login.
    const onFill = (event: Event): void => {
      const [field] = event.composedPath();
      if (event.isTrusted && !navigator.userActivation.hasBeenActive) setTimeout(() => clear(field));
    };
    addEventListener("input", onFill, true);
  }
  search(document);
  const wasWiped = world.autofillWiped === true;
  world.autofillWiped = false;
  return wasWiped;
}

/** Says whether there was anything to wipe. A throwaway profile has no saved login. */
export async function wipeAutofill(tabId: number): Promise<boolean> {
  if (settings.throwaway) return false;
  const wiping = browser.scripting.executeScript({
    target: { tabId, allFrames: true },
    func: wipe,
    injectImmediately: true,
  });
  const frames = await Promise.race([wiping.catch(() => undefined), pause(ANSWER_MS)]);
  return frames?.some((frame) => frame?.result === true) ?? false;
}
