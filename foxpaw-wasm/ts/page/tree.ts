// The document as it is drawn: through shadow roots, open or closed, and their slots.

import { isVisible, rectOf, rootOf } from "./native.ts";

export const FIELDS =
  'input:not([type="hidden"]),select,textarea,[role="combobox"],[role="textbox"],[contenteditable="true"]';

/** More than a result quotes, so that a secret near the end of a quote arrives whole and can be masked. */
export const NOTICE_CHARS = 300;

const UNTIDY = /[^\S ]| {2}|^ | $/;

export function tidy(text: string | null | undefined, most = 200): string {
  return text ? (UNTIDY.test(text) ? text.replace(/\s+/g, " ").trim() : text).slice(0, most) : "";
}

/** Firefox gives built-in widgets a shadow root of their own, which content scripts are not shown. */
export const shadowOf = (element: Element): ShadowRoot | null => element.openOrClosedShadowRoot;

export function parentOf(node: Node): Element | null {
  return node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host ?? null;
}

export function childrenOf(element: Element): ArrayLike<Node> {
  const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes({ flatten: true }) : [];
  return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
}

export function holds(outer: Element, inner: Node | null): boolean {
  for (let node = inner; node; node = parentOf(node)) if (node === outer) return true;
  return false;
}

export function referenced(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids
    .map((id) => rootOf(element).getElementById?.(id) ?? document.getElementById(id))
    .filter((found) => found !== null);
}

export function focused(): Element | null {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement ?? null;
  return element;
}

export function elementAt(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  for (let inner = element; inner; ) {
    element = inner;
    inner = shadowOf(element)?.elementFromPoint(x, y) ?? null;
    if (inner === element || !holds(element, inner)) break;
  }
  return element;
}

const DRAWN = { opacityProperty: true, visibilityProperty: true };

export const isDrawn = (element: Element): boolean => isVisible(element, DRAWN);

/** Its box, if it is drawn and more than 2 px each way. */
export function boxOf(element: Element): DOMRect | undefined {
  const box = isDrawn(element) ? rectOf(element) : undefined;
  return box && box.width > 2 && box.height > 2 ? box : undefined;
}
