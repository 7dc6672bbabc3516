// biome-ignore-all lint/performance/useDomNodeTextContent: only text that a person can see counts
// What controls are to each other: their forms, rows, groups and popups.

import { actionOf, defaultButton, isField, isToggle } from "./facts.ts";
import { takesSeveral } from "./lists.ts";
import { contentOf, nearbyText } from "./names.ts";
import { knownOf } from "./registry.ts";
import { holds, parentOf, referenced, tidy } from "./tree.ts";
import type { Found } from "./walk.ts";

export const rowText = (row: Element | undefined): string => (row ? tidy(row.textContent?.slice(0, 2000), 400) : "");

function grouped<Key>(found: Found[], keyOf: (entry: Found) => Key | undefined): Map<Key, Found[]> {
  const groups = new Map<Key, Found[]>();
  for (const entry of found) {
    const key = keyOf(entry);
    if (key !== undefined) (groups.get(key) ?? groups.set(key, []).get(key))?.push(entry);
  }
  return groups;
}

export const formOf = (element: Element): HTMLFormElement | null =>
  (element as HTMLInputElement).form ?? element.closest("form");

function relateForms(found: Found[]): void {
  const owner = ({ markup, scope }: Found): HTMLFormElement | undefined =>
    (markup.get("form") === null ? scope.form : undefined) ?? (markup.element as HTMLInputElement).form ?? undefined;
  for (const [form, members] of grouped(found, owner)) {
    const [record, byEnter] = [knownOf(form), actionOf(form, defaultButton(form))];
    // A form with no action follows the page's address, which may change for other reasons.
    const declared = Element.prototype.hasAttribute.call(form, "action") ? actionOf(form) : "";
    record.firstAction ??= declared;
    const posts = /^post$/i.test(Element.prototype.getAttribute.call(form, "method") ?? "") || undefined;
    const first = record.firstAction === declared ? undefined : record.firstAction || location.href;
    for (const { markup, facts } of members) {
      const { element, tag, type } = markup;
      facts.form = record.node;
      facts.posts = posts;
      facts.submit =
        (facts.role === "button" &&
          /^(submit|image)$/.test(tag === "button" ? (element as HTMLButtonElement).type : type)) ||
        undefined;
      if (!facts.submit && tag !== "input") continue;
      facts.action = facts.submit ? actionOf(form, element) : byEnter;
      const own = knownOf(element);
      if (facts.submit && declared) own.firstAction ??= facts.action;
      facts.firstAction = first ?? (own.firstAction === facts.action ? undefined : own.firstAction);
    }
  }
}

/** The largest element around `element` that holds neither of its namesakes. */
function cardOf(element: Element, neighbours: (Found | undefined)[]): Element {
  let card = element;
  for (let depth = 0, parent = parentOf(card); parent && depth < 8; depth++, parent = parentOf(card)) {
    const outer = parent;
    if (outer === document.body || neighbours.some((other) => other && outer.contains(other.markup.element))) break;
    card = parent;
  }
  return card;
}

function relateRows(found: Found[]): void {
  for (const [label, namesakes] of grouped(found, ({ facts }) => facts.label)) {
    namesakes.forEach(({ markup, facts, scope }, index) => {
      const isRepeated = namesakes.length > 1 && label !== "";
      const card =
        scope.row ?? (isRepeated ? cardOf(markup.element, [namesakes[index - 1], namesakes[index + 1]]) : undefined);
      const row = card === markup.element || (isField(facts.role) && !isRepeated) ? undefined : card;
      knownOf(markup.element).row = row;
      if (!row || row.textContent === markup.element.textContent) return;
      facts.context = tidy(found.length > 2000 ? row.textContent : contentOf(row), 160) || undefined;
      if (isRepeated) facts.near = tidy(facts.context?.replace(label, ""), 40) || undefined;
    });
  }
}

function relateGroups(found: Found[]): void {
  for (const { facts, scope } of found) {
    if (scope.group && facts.role !== "button" && facts.role !== "link") facts.group = scope.group;
  }
  const sharedName = ({ facts }: Found): string | undefined =>
    isToggle(facts.role) && facts.name ? `${facts.form} ${facts.name}` : undefined;
  for (const members of grouped(found, sharedName).values()) {
    const [first, second] = members;
    if (!first || !second || first.facts.group) continue;
    const question = nearbyText(cardOf(first.markup.element, [second]));
    for (const { facts } of members) facts.group = question || facts.name;
  }
}

/** A calendar's caption: the text, and the values of any selects, of the nearest box around its days that has a year. */
function captionOf(day: Element, captions: Map<Element, string>): string {
  let box = parentOf(day);
  for (let depth = 0; box && depth < 8 && box !== document.body; depth++, box = parentOf(box)) {
    let caption = captions.get(box);
    if (caption === undefined) {
      const picks = Array.from(
        box.querySelectorAll<HTMLSelectElement>("select,input[type=number]"),
        (pick) => pick.selectedOptions?.[0]?.label ?? pick.value,
      );
      const lines = (box.textContent?.length ?? 0) > 3000 ? [] : ((box as HTMLElement).innerText ?? "").split("\n");
      const own = picks.length > 0 ? [picks.join(" ")] : [];
      caption =
        [
          box.getAttribute("aria-label") ?? "",
          ...own,
          ...lines.map((line, index) => `${lines[index - 1] ?? ""} ${line} ${picks.join(" ")}`),
        ].find((text) => /\b\d{4}\b/.test(text)) ?? "";
      captions.set(box, caption);
    }
    if (caption) return tidy(caption, 160);
  }
  return "";
}

function relatePopups(found: Found[]): void {
  const owners = found.filter(
    ({ facts, markup }) =>
      (isField(facts.role) || (facts.expanded && facts.popup !== "dialog")) &&
      (markup.get("aria-controls") ?? markup.get("aria-owns")),
  );
  const popups = owners.flatMap(({ markup: { element }, facts }) =>
    [...referenced(element, "aria-controls"), ...referenced(element, "aria-owns")].map((popup) => ({
      popup,
      element,
      facts,
    })),
  );
  for (const { popup, facts } of popups)
    if (popup.ariaMultiSelectable === "true" || takesSeveral(popup)) facts.multiple = true;
  const days = found.filter(({ facts }) => !isField(facts.role) && /^\d\d?$/.test(facts.label));
  const captions = new Map<Element, string>();
  if (days.length >= 20 && days.length < 400)
    for (const { facts, markup } of days) facts.context = captionOf(markup.element, captions) || undefined;
  for (const { facts, markup, scope } of found) {
    facts.dialog = scope.panel !== undefined || undefined;
    const owner = isField(facts.role)
      ? undefined
      : popups.find(({ popup, element }) => element !== markup.element && holds(popup, markup.element));
    if (owner) facts.popupFor = String(knownOf(owner.element).node);
    if (facts.expanded !== undefined && markup.element.parentElement?.querySelector(":scope>ul,:scope>ol"))
      facts.list = true;
  }
}

export function relate(found: Found[]): void {
  relateForms(found);
  relateRows(found);
  relateGroups(found);
  relatePopups(found);
}
