// Where a list widget keeps its choice, which is seldom in its own input.

import { contentOf } from "./names.ts";
import { attribute } from "./native.ts";
import { boxOf, parentOf, tidy } from "./tree.ts";

/** How libraries that use no ARIA mark a list, and one that takes several choices. */
const LIST_CLASS = /(^|\s)(dropdown|select|selectbox)(\s|$)/;
const MULTIPLE_CLASS = /(^|[\s-])multi(ple)?(\s|$)/;

/** Whether a box with no role is a list: it says so, and keeps its choice in a field that does not show. */
export function isBareList(element: Element | null, classes = element && attribute(element, "class")): boolean {
  const store = LIST_CLASS.test(classes ?? "") && element?.querySelector(':scope>input[type="hidden"],:scope>select');
  return Boolean(store && !store.checkVisibility() && !element?.querySelector(":scope>:is(button,[role=button])"));
}

export function takesSeveral(element: Element): boolean {
  let part: Element | null = element;
  for (let depth = 0; part && depth < 4 && part.localName !== "form"; depth++, part = parentOf(part))
    if (MULTIPLE_CLASS.test(part.getAttribute("class") ?? "")) return true;
  return false;
}

/** The choices that hang from a list's own box, which are no part of what it shows. */
export function menuOf(box: Element): Element | undefined {
  const last = box.lastElementChild;
  return last && last.childElementCount > 0 && isBareList(box) ? last : undefined;
}

/** A searchable list shows its choice around an input that it keeps empty. */
export function shownAround(element: Element, label: string): string {
  let wrapper = parentOf(element);
  for (let depth = 0; wrapper && depth < 3 && wrapper.localName !== "form"; depth++, wrapper = parentOf(wrapper)) {
    if (
      wrapper.querySelector('label,[role="listbox"],[aria-live]') ||
      wrapper.querySelectorAll("input:not([type=hidden],[aria-hidden=true])").length > 1
    )
      break;
    const text = tidy(contentOf(wrapper, menuOf(wrapper) ?? element, false, true));
    if (text) return text === label ? "" : text;
  }
  return "";
}

const CHIP_CLASS = /(^|[\s_-])(chip|tag|token|pill)([\s_-]|$)/i;

/** The chips that stand right before a plain input, or in the one box that does. */
export function chipsBefore(element: Element): string {
  const before = element.previousElementSibling;
  if (!before || before.localName === "label") return "";
  const isChip = (other: Element) => other.localName !== "label" && CHIP_CLASS.test(attribute(other, "class") ?? "");
  const box = before.firstElementChild && isChip(before.firstElementChild) ? before : parentOf(element);
  const chips = box === before || isChip(before) ? Array.from(box?.children ?? []) : [];
  const texts = chips.filter((chip) => chip !== element && isChip(chip)).map((chip) => tidy(chip.textContent));
  return texts.filter(Boolean).join(", ");
}

/** The hidden select that a list widget stands in for. It lies just before the widget, or before its input. */
export function selectBehind(element: Element): HTMLSelectElement | undefined {
  let part: Element | null = element;
  for (let depth = 0; part && depth < 6 && part.localName !== "form"; depth++, part = parentOf(part)) {
    for (
      let before = part.previousElementSibling, steps = 0;
      before && steps < 2;
      before = before.previousElementSibling, steps++
    ) {
      if (before.localName === "select") return boxOf(before) ? undefined : (before as HTMLSelectElement);
    }
    if (part !== element && part.querySelectorAll("input:not([type=hidden])").length > 1) break;
  }
  return undefined;
}

const HIDDEN = ':scope>input[type="hidden"]';
/** A longer value is a form's token, and no record's id. */
const ID_CHARS = 40;

/** Whether a hidden input stands right beside a text field, as one that takes the id of a suggestion does. */
export function twinOf(element: Element): HTMLInputElement | undefined {
  const near = [element, element.closest("label")].flatMap((own) => [
    own?.previousElementSibling,
    own?.nextElementSibling,
  ]);
  const isTwin = (other: Element | null | undefined): other is HTMLInputElement =>
    other?.matches('input[type="hidden"]') === true && (other as HTMLInputElement).value.length < ID_CHARS;
  return near.find(isTwin);
}

/** A list whose choice goes to a hidden input may show that choice under itself, in the box that holds both. */
export function shownBeside(element: Element): string {
  const box = parentOf(element);
  const isOwn =
    box?.querySelector(HIDDEN) && box.localName !== "form" && box.querySelectorAll('[role="combobox"]').length === 1;
  return box && isOwn ? tidy(contentOf(box, element)) : "";
}

/** A menu that is a fixed part of the page's frame, and has not popped up. */
export function isStandingMenu(element: Element | null): boolean {
  const frame = element?.getAttribute("role") === "menu" && element.closest("aside,header,nav");
  for (let own: Element | null = element; frame && own && own !== frame; own = own.parentElement)
    if (/^(absolute|fixed)$/.test(getComputedStyle(own).position)) return false;
  return Boolean(frame);
}
