// Names: the accessible-name rules, then the text beside a field. They are written out here because they must see
// into closed shadow roots, and be cheap enough for 20,000 controls.

import { attribute, byId, isVisible, rootOf, styleOf } from "./native.ts";
import { childrenOf, FIELDS, isDrawn, parentOf, referenced, shadowOf, tidy } from "./tree.ts";

const SILENT = new Set(["script", "style", "noscript", "template", "select", "textarea", "input", "datalist"]);
const NO_LABEL = 'button,[role="toolbar"],[class*="toolbar"]';
const INLINE = new Set(["span", "b", "i", "em", "strong", "u", "mark", "abbr", "sup", "sub"]);

/** The text that an element contributes to a name. `skip` is the control being named, and `apart` is for chips. */
export function contentOf(element: Element, skip?: Element, evenHidden = false, apart = false): string {
  if (!element.firstElementChild && element.localName !== "slot" && !shadowOf(element))
    return element.textContent ?? "";
  let text = "";
  for (const child of Array.from(childrenOf(element))) {
    if (child.nodeType === 3) text += child.nodeValue;
    if (child.nodeType !== 1 || child === skip || text.length > 400) continue;
    const part = child as Element;
    const tag = part.localName;
    const isShown =
      evenHidden || tag === "slot" || tag === "title" || isVisible(part) || styleOf(part).display === "contents";
    if (SILENT.has(tag) || !isShown || attribute(part, "aria-hidden") === "true") continue;
    const own =
      attribute(part, "aria-label") ||
      (attribute(part, "alt") ?? (contentOf(part, skip, evenHidden, apart) || attribute(part, "title") || ""));
    text += INLINE.has(tag) && !apart && attribute(part, "role") !== "img" ? own : ` ${own} `;
  }
  return text;
}

/** `element.labels` searches the whole document on each call, so the labels are gathered once per reading. */
let labelsByRoot = new Map<Node, Map<string, Element[]>>();

export function forgetLabels(): void {
  labelsByRoot = new Map();
}

export function labelsOf(element: Element, id = element.id): Element[] {
  const root = rootOf(element);
  let byTarget = labelsByRoot.get(root);
  if (!byTarget) {
    byTarget = new Map();
    for (const label of root.querySelectorAll<HTMLLabelElement>("label[for]")) {
      const target = label.htmlFor;
      byTarget.set(target, byTarget.get(target)?.concat(label) ?? [label]);
    }
    labelsByRoot.set(root, byTarget);
  }
  const own = id ? byTarget.get(id) : undefined;
  if (own && byId(root, id) === element) return own;
  const wrapper = element.closest("label");
  return wrapper && (wrapper.control ?? element) === element ? [wrapper] : [];
}

export function ariaName(element: Element, selfToo = true): string {
  const parts = referenced(element, "aria-labelledby").filter(
    (part) => selfToo || !element.contains(part) || (part === element && element.ariaLabel),
  );
  const named = parts.map((part) => attribute(part, "aria-label") || contentOf(part, element, !isVisible(part)));
  return tidy(named.join(" ")) || tidy(element.getAttribute("aria-label"));
}

/** The name of the one icon that a button or a link shows in place of words, as icon libraries mark it. */
export function iconIn(element: Element): string {
  const [icon, ...others] = element.querySelectorAll('[data-icon],[data-lucide],svg[data-testid$="Icon"]');
  const name =
    icon && others.length === 0
      ? (icon.getAttribute("data-icon") ?? icon.getAttribute("data-lucide") ?? icon.getAttribute("data-testid"))
      : "";
  return tidy(
    name
      ?.replace(/Icon$/, "")
      .replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ")
      .toLowerCase(),
    40,
  );
}

function textOf(node: Node, skip: Element): string {
  if (node.nodeType === 3) return tidy(node.nodeValue);
  const element = node as Element;
  const isOthersLabel =
    element.localName === "label" &&
    ((element as HTMLLabelElement).control ?? skip) !== skip &&
    isDrawn((element as HTMLLabelElement).control ?? skip);
  const isProse = node.nodeType === 1 && !SILENT.has(element.localName) && !element.matches(NO_LABEL) && !isOthersLabel;
  const isShown = isProse && (element.checkVisibility() || styleOf(element).display === "contents");
  const text = isShown ? tidy(contentOf(element, skip)) : "";
  // A code editor's gutter holds its line numbers.
  return element.ariaHidden === "true" && !/\p{L}/u.test(text) ? "" : text;
}

function holdsField(node: Node): boolean {
  const element = node as Element;
  return (
    node.nodeType === 1 &&
    (element.matches(FIELDS) ? [element] : Array.from(element.querySelectorAll(FIELDS))).some((field) =>
      field.checkVisibility(),
    )
  );
}

/** The nearest text on one side of `from`. `null` means that another field comes first. */
function beside(from: Element, side: "previousSibling" | "nextSibling", skip: Element): string | null {
  let node = from[side];
  for (let steps = 0; node && steps < 8; steps++, node = node[side]) {
    if (holdsField(node)) return null;
    const text = textOf(node, skip);
    if (/[\p{L}\p{N}]/u.test(text)) return text.length > 120 ? "" : text;
  }
  return "";
}

/** The text of the cell over this one, where a table sets a row of labels over a row of fields. */
function above(cell: HTMLTableCellElement, skip: Element): string {
  const row = cell.parentElement as HTMLTableRowElement;
  const labels = row.previousElementSibling as HTMLTableRowElement | null;
  const label =
    labels?.cells?.length === row.cells.length && !holdsField(labels) ? labels.cells[cell.cellIndex] : undefined;
  return label ? textOf(label, skip) : "";
}

/** What a person would take for the label: the text before a field or after a box, or a label floating over it. */
export function nearbyText(element: Element, after = false): string {
  let node: Element | null = element;
  for (
    let depth = 0;
    node && depth < 6 && node.localName !== "form" && node.localName !== "body";
    depth++, node = parentOf(node)
  ) {
    const next = node.nextElementSibling;
    const floats = !after && next?.localName === "label" && node.parentElement?.querySelectorAll(FIELDS).length === 1;
    const text = beside(node, after || floats ? "nextSibling" : "previousSibling", element);
    const heading = !text && node.localName === "td" ? above(node as HTMLTableCellElement, element) : "";
    if (heading || text !== "") return heading || (text ?? "");
  }
  return "";
}

const SECTIONS =
  /^(form|fieldset|dialog|nav|main|aside|section|header|footer|search|alertdialog|region|navigation|group|radiogroup)$/;

export function sectionName(element: Element, tag: string, role: string): string {
  if (!SECTIONS.test(role || tag)) return "";
  const caption =
    tag === "fieldset" ? ":scope>legend" : tag === "main" || tag === "nav" ? "" : ":scope>:is(h1,h2,h3,h4)";
  const heading =
    (caption ? element.querySelector(caption) : null) ??
    (role.endsWith("group") && element.id ? labelsOf(element)[0] : null);
  return tidy(ariaName(element) || (heading && contentOf(heading)), 70);
}
