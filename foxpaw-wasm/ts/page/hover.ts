// Rests the pointer on an element. Only a real pointer matches `:hover`, so the page's rules for it are made to match
// an attribute too.

import { rectOf, rootOf } from "./native.ts";
import { parentOf } from "./tree.ts";

const MARK = "data-foxpaw-hover";
const HOVER = /(?<!\\):hover(?![\w-])/g;
const LASTS_MS = 60_000;

let hovered: Element[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;
/** How many rules each sheet had when it was last gone through. */
const widened = new WeakMap<CSSStyleSheet, number>();

function widenRules(rules: CSSRuleList): void {
  for (const rule of Array.from(rules) as (CSSStyleRule & Partial<CSSImportRule>)[]) {
    const selector = rule.selectorText;
    if (selector?.includes(":hover") && !selector.includes(MARK))
      rule.selectorText = selector.replace(HOVER, `:is(:hover,[${MARK}])`);
    if (rule.styleSheet) widen(rule.styleSheet);
    else if (rule.cssRules?.length) widenRules(rule.cssRules);
  }
}

function widen(sheet: CSSStyleSheet): void {
  try {
    if (widened.get(sheet) !== sheet.cssRules.length) widenRules(sheet.cssRules);
    widened.set(sheet, sheet.cssRules.length);
  } catch {
    // Another origin's rules cannot be read.
  }
}

function send(target: Element, kind: string, at: MouseEventInit, bubbles: boolean): void {
  const init = { ...at, bubbles, composed: bubbles, cancelable: bubbles, view: window, pointerType: "mouse" };
  target.dispatchEvent(new PointerEvent(`pointer${kind}`, init));
  target.dispatchEvent(new MouseEvent(`mouse${kind}`, init));
}

function unmark(): void {
  for (const part of hovered.splice(0)) part.removeAttribute(MARK);
}

export function hover(target: Element): void {
  const path: Element[] = [];
  for (let part: Element | null = target; part; part = parentOf(part)) path.push(part);
  const { x, y, width, height } = rectOf(target);
  const [at, before] = [{ clientX: x + width / 2, clientY: y + height / 2 }, hovered.filter((own) => own.isConnected)];
  if (before[0] && before[0] !== target) send(before[0], "out", { ...at, relatedTarget: target }, true);
  for (const part of before.filter((own) => !path.includes(own))) send(part, "leave", at, false);
  unmark();
  for (const root of new Set(path.map(rootOf))) for (const sheet of Array.from(root.styleSheets)) widen(sheet);
  for (const part of path) part.setAttribute(MARK, "");
  send(target, "over", { ...at, relatedTarget: before[0] ?? null }, true);
  for (const part of path.toReversed().filter((own) => !before.includes(own))) send(part, "enter", at, false);
  send(target, "move", at, true);
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  hovered = path;
  clearTimeout(timer);
  timer = setTimeout(unmark, LASTS_MS);
}
