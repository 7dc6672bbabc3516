// The events that a person's mouse and keyboard would cause.

import { pause } from "./timers.ts";
import { elementAt, focused } from "./tree.ts";

const COMMON = { bubbles: true, cancelable: true, composed: true };
const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Enter: 13,
  Escape: 27,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Tab: 9,
  PageUp: 33,
  PageDown: 34,
  Delete: 46,
  Insert: 45,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`F${at + 1}`, 112 + at])),
};

export const fire = (element: Element, type: string): boolean =>
  element.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));

export const fireInput = (
  element: Element,
  type: string,
  data: string,
  inputType = data ? "insertText" : "deleteContentBackward",
): boolean =>
  element.dispatchEvent(
    new InputEvent(type, {
      ...COMMON,
      cancelable: type === "beforeinput",
      data: data || null,
      inputType,
    }),
  );

export function fireKey(element: Element, type: string, key: string, held?: KeyboardEventInit): boolean {
  const keyCode = KEY_CODES[key] ?? (type === "keypress" ? key : key.toUpperCase()).charCodeAt(0);
  return element.dispatchEvent(
    new KeyboardEvent(type, {
      ...COMMON,
      ...held,
      key,
      code:
        key in KEY_CODES
          ? key
          : key === " "
            ? "Space"
            : /^[a-z]$/i.test(key)
              ? `Key${key.toUpperCase()}`
              : /^\d$/.test(key)
                ? `Digit${key}`
                : "",
      keyCode,
      which: keyCode,
      charCode: type === "keypress" ? keyCode : 0,
    }),
  );
}

/** Presses and releases a key. `act` is what the key does if the page lets it. */
export function press(element: Element, key: string, act?: () => void): void {
  const prints = key === "Enter" || !(key in KEY_CODES);
  if (fireKey(element, "keydown", key) && (!prints || fireKey(element, "keypress", key))) act?.();
  fireKey(element, "keyup", key);
}

/** Moves the focus on, as Tab does. */
function tabFrom(element: Element, step: number): void {
  const all = Array.from(document.querySelectorAll<HTMLElement>("a[href],button,input,select,textarea,[tabindex]"));
  const stops = all.filter(
    (own) => own === element || (own.tabIndex >= 0 && !own.matches(":disabled") && own.checkVisibility()),
  );
  const next = stops[stops.indexOf(element as HTMLElement) + step];
  if (next) focus(next);
  else blur(element);
}

/** Presses a key with those that are held for it, as in `Control+Enter`. */
export function pressChord(element: Element, chord: string): void {
  const [, names = "", key = chord] = /^((?:\w+\+)*)(.+)$/.exec(chord) ?? [];
  const has = (name: string): boolean => names.includes(`${name}+`);
  const held = { ctrlKey: has("Control"), shiftKey: has("Shift"), altKey: has("Alt"), metaKey: has("Meta") };
  const prints = (key === "Enter" || !(key in KEY_CODES)) && !held.ctrlKey && !held.altKey && !held.metaKey;
  const isTaken = !fireKey(element, "keydown", key, held) || (prints && !fireKey(element, "keypress", key, held));
  if (!isTaken && key === "Tab") tabFrom(element, held.shiftKey ? -1 : 1);
  if (!isTaken && key === "Escape") element.closest<HTMLDialogElement>("dialog:modal")?.requestClose();
  fireKey(element, "keyup", key, held);
}

/** In a window that is not in front, Firefox moves the focus without telling the page. */
function announce(element: Element, types: [string, string], relatedTarget: Element | null): void {
  if (document.hasFocus()) return;
  element.dispatchEvent(new FocusEvent(types[0], { composed: true, relatedTarget }));
  element.dispatchEvent(new FocusEvent(types[1], { composed: true, bubbles: true, relatedTarget }));
}

export function focus(element: Element): void {
  const before = focused();
  if (before === element) return;
  (element as HTMLElement).focus?.({ preventScroll: true });
  if (focused() !== element) return;
  if (before && before !== document.body) announce(before, ["blur", "focusout"], element);
  announce(element, ["focus", "focusin"], before);
}

export function blur(element: Element): void {
  if (focused() !== element) return;
  (element as HTMLElement).blur();
  announce(element, ["blur", "focusout"], null);
}

/** Clicks `target`, the innermost element at that point of `control`. The page gets a turn between the events. */
export async function click(control: Element, target: Element, clientX: number, clientY: number): Promise<void> {
  const at = {
    ...COMMON,
    clientX,
    clientY,
    view: window,
    pointerId: 0,
    pointerType: "mouse",
    isPrimary: true,
    width: 1,
    height: 1,
  };
  const send = (type: string, more?: object): boolean =>
    (target.isConnected ? target : control).dispatchEvent(
      new (type.startsWith("mouse") ? MouseEvent : PointerEvent)(type, { ...at, ...more }),
    );
  for (const type of ["pointerover", "mouseover", "pointermove", "mousemove"]) send(type);
  await Promise.resolve();
  const down = { buttons: 1, detail: 1, pressure: 0.5 };
  if (send("pointerdown", down) && send("mousedown", down)) focus(control);
  await Promise.resolve();
  send("pointerup", { detail: 1 });
  send("mouseup", { detail: 1 });
  await Promise.resolve();
  send("click", { detail: 1 });
}

/** Drags `source` from a point to the middle of `place`: by the drag events if it is `draggable`, else by the pointer. */
export async function drag(
  source: Element,
  x: number,
  y: number,
  place: Element,
  turn: () => Promise<void>,
): Promise<void> {
  const dataTransfer = new DataTransfer();
  const send = (target: Element, types: string[], clientX: number, clientY: number, buttons = 1): void => {
    const at = {
      ...COMMON,
      clientX,
      clientY,
      view: window,
      buttons,
      pointerId: 0,
      pointerType: "mouse",
      isPrimary: true,
    };
    for (const type of types) {
      const Kind = type.startsWith("mouse") ? MouseEvent : PointerEvent;
      target.dispatchEvent(
        /^(drag|drop)/.test(type) ? new DragEvent(type, { ...at, dataTransfer }) : new Kind(type, at),
      );
    }
  };
  send(source, ["pointerdown", "mousedown"], x, y);
  // Some libraries make an element draggable only as it is taken hold of, and begin on a timer.
  const native = source.closest('[draggable="true"]');
  if (native) send(native, ["dragstart"], x, y);
  await pause(20);
  place.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { left, top, width, height } = place.getBoundingClientRect();
  const [endX, endY] = [left + width / 2, Math.min(top + height / 2, (Math.max(top, 0) + innerHeight) / 2)];
  const under = (atX: number, atY: number): Element => elementAt(atX, atY) ?? place;
  // Libraries start a drag only after a few moves, and look at each in a task of their own.
  for (const share of [0.1, 0.3, 0.6, 0.9, 1, 1]) {
    await turn();
    const [atX, atY] = [x + (endX - x) * share, y + (endY - y) * share];
    if (!native) send(under(atX, atY), ["pointermove", "mousemove"], atX, atY);
    else if (share === 1) send(under(atX, atY), ["dragenter", "dragover"], atX, atY);
  }
  // Some look at where the pointer is only on a timer.
  await (native ? turn() : pause(80));
  send(under(endX, endY), native ? ["drop"] : ["pointerup", "mouseup"], endX, endY, 0);
  if (native) send(native, ["dragend"], endX, endY, 0);
}
