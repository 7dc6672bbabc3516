// biome-ignore-all lint/performance/useDomNodeTextContent: only text that a person can see counts
// The page as a tree: its tables, rows, repeated cards, dialogs, panels and navigation.

import type { Region } from "../page-data.ts";
import { isField, type Markup } from "./facts.ts";
import { hash, knownOf, nodes } from "./registry.ts";
import { scrollerOf, tidy } from "./tree.ts";
import type { Found } from "./walk.ts";

/** An element with children, as the walk met it. Working on these costs no further call into the page. */
export interface Branch {
  markup: Markup;
  parent: Branch | undefined;
  /** Its name as a section. */
  name: string;
  isFixed: boolean;
  /** Its tag and first class, and those of its first child. */
  shape: string;
  children: number;
  /** How many of its children have each shape, and whether one of them holds something to press. */
  kin?: Map<string, { count: number; presses: boolean }>;
  presses: number;
  fields: number;
  /** The length of its buttons' and links' labels. */
  labelled: number;
  hasRows?: boolean;
  /** It has the pointer cursor as a whole, but is no control, as it holds others or much text. */
  opens?: boolean;
  region?: number | undefined;
  record?: Branch | undefined;
}

export type RegionFacts = { [Key in keyof Region]?: Region[Key] | undefined } & {
  opens?: string | undefined;
  scrolls?: boolean | undefined;
};

export const ROW_GUARD = "row:";

/** Equal across reads if a row that opens as a whole still says the same. */
export const rowGuard = (row: Element): string => ROW_GUARD + hash(row.textContent ?? "");

const CELL_CHARS = 300;
const CARD_CHARS = 1500;
const MOST_CELLS = 60;
const ARIA_CELLS = "[role$=cell],[role$=header]";
/** How sites that use no ARIA mark a dialog. */
const DIALOG_CLASS = /(^|\s)[\w-]*(modal|dialog|drawer|offcanvas)[\w-]*(\s|$)/i;
const KINDS: Record<string, Region["kind"]> = Object.assign(Object.create(null), {
  dialog: "dialog",
  alertdialog: "dialog",
  menu: "menu",
  listbox: "menu",
  nav: "navigation",
  navigation: "navigation",
  menubar: "navigation",
  tablist: "navigation",
  tree: "navigation",
  form: "form",
  search: "form",
  table: "table",
  grid: "table",
  treegrid: "table",
  tr: "row",
  row: "row",
  dd: "row",
  li: "item",
  listitem: "item",
  article: "item",
  tabpanel: "panel",
});

const isRow = ({ tag, get }: Markup): boolean => tag === "tr" || get("role") === "row";
const firstClass = ({ get }: Markup): string => /\S+/.exec(get("class") ?? "")?.[0] ?? "";

/** Notes an element among the children of `parent`. */
export function noteChild(parent: Branch | undefined, markup: Markup): void {
  if (parent && parent.children++ === 0) parent.shape += `>${markup.tag}.${firstClass(markup)}`;
}

export function branchOf(markup: Markup, parent: Branch | undefined, name: string, isFixed: boolean): Branch {
  const shape = `${markup.tag}.${firstClass(markup)}`;
  return { markup, parent, name, isFixed, shape, children: 0, presses: 0, fields: 0, labelled: 0 };
}

function count(branches: Branch[], found: Found[]): void {
  for (const { scope, facts } of found) {
    const { branch } = scope;
    if (!branch) continue;
    if (isField(facts.role)) branch.fields++;
    else if (facts.role === "button" || facts.role === "link" || facts.role === "switch") {
      branch.presses++;
      branch.labelled += facts.role === "switch" ? 0 : facts.label.length;
    }
  }
  for (const branch of branches.toReversed()) {
    const { parent, markup, shape } = branch;
    if (!parent) continue;
    parent.presses += branch.presses;
    parent.fields += branch.fields;
    parent.labelled += branch.labelled;
    parent.hasRows ||= branch.hasRows || isRow(markup);
    parent.kin ??= new Map();
    const kin = parent.kin.get(shape) ?? { count: 0, presses: false };
    parent.kin.set(shape, { count: kin.count + 1, presses: kin.presses || branch.presses > 0 });
  }
}

function linesOf(element: Element): string[] {
  const lines = ((element as HTMLElement).innerText ?? "").slice(0, CARD_CHARS).split(/[\n\t]/);
  return lines.map((line) => tidy(line, CELL_CHARS)).filter(Boolean);
}

/** A cell that shows only an icon, such as a tick, is read by that icon's name. */
function cellText(cell: Element): string {
  const icon = (): Element | null => cell.querySelector("img[alt],svg[aria-label],[role=img][aria-label]");
  const text = linesOf(cell).join("\n").slice(0, CELL_CHARS);
  return text || (cell.firstElementChild ? tidy(icon()?.getAttribute("alt") ?? icon()?.ariaLabel) : "");
}

/** The cell of the box that selects a row has no room for words: any that it holds are for screen readers. */
const isSelector = (cell: Element): boolean =>
  cell.querySelector('[type="checkbox"]') !== null && cell.clientWidth < 60;

function cellsOf({ element, tag }: Markup): string[] {
  if (tag === "dd") {
    let term = element.previousElementSibling;
    while (term && term.localName !== "dt") term = term.previousElementSibling;
    return [term ? cellText(term) : "", cellText(element)];
  }
  const cells = tag === "tr" ? element.children : element.querySelectorAll(ARIA_CELLS);
  const spanned = (cell: Element, at: number): string[] => [
    at === 0 && isSelector(cell) ? "" : cellText(cell),
    ...Array<string>(Math.min(((cell as HTMLTableCellElement).colSpan || 1) - 1, MOST_CELLS)).fill(""),
  ];
  return Array.from(cells).slice(0, MOST_CELLS).flatMap(spanned);
}

/** A row of one cell across its table holds a toolbar, a group's heading or "No results", and is no record. */
function isBanner({ markup: { element, tag }, children }: Branch): boolean {
  return tag === "tr" && children === 1 && (element.firstElementChild as HTMLTableCellElement).colSpan > 2;
}

function isHeader({ markup: { element, tag }, parent }: Branch): boolean {
  if (tag !== "tr") return tag !== "dd" && element.querySelector("[role=columnheader]") !== null;
  const isOnlyHeads = (): boolean =>
    element.lastElementChild?.localName === "th" && element.querySelector(":scope>td:not(:empty)") === null;
  return parent?.markup.tag === "thead" || isOnlyHeads();
}

/** A card's lines, and the emphasised parts of them, which is where its name tends to stand. */
function cardCells({ markup: { element }, presses, labelled }: Branch): string[] | undefined {
  if ((element.textContent?.length ?? 0) > 4 * CARD_CHARS) return undefined;
  const lines = linesOf(element);
  // A box that holds nothing but buttons and links is a part of a record or of a menu, unless it has several lines.
  const own = lines.join("").replace(/[^\p{L}\p{N}]/gu, "").length;
  if (lines.length === 0 || (presses > 0 && own <= labelled && (presses < 2 || !element.querySelector("a[href]"))))
    return undefined;
  const parts = Array.from(element.querySelectorAll(":is(b,strong,span,label,code):not(a *,button *)"))
    .slice(0, 12)
    .map((part) => tidy(part.textContent, CELL_CHARS))
    .filter((part) => part && lines.some((line) => line.includes(part)));
  const whole = (line: string): string =>
    [line, ...new Set(parts.filter((part) => part !== line && line.includes(part)))].join("\n");
  return lines.slice(0, MOST_CELLS).map(whole);
}

function isRepeated({ parent, shape, children, fields, hasRows, markup }: Branch): boolean {
  const kin = parent?.kin?.get(shape);
  if (!kin || kin.count < 2 || hasRows || /^(td|th|tbody|thead|label|fieldset|button)$/.test(markup.tag)) return false;
  return kin.presses || (fields === 0 && children >= 2 && markup.get("class") !== null);
}

function describe(branch: Branch, outer: RegionFacts | undefined): RegionFacts | undefined {
  const { markup, name, isFixed, parent, presses, fields } = branch;
  const { element, tag, get } = markup;
  const looksLikeDialog = isFixed && DIALOG_CLASS.test(get("class") ?? "");
  const kind = KINDS[get("role") ?? tag] ?? (looksLikeDialog ? "dialog" : undefined);
  if (kind === "row") return branch.hasRows || isBanner(branch) ? undefined : { kind, cells: cellsOf(markup) };
  if (kind === "dialog") {
    const modal = looksLikeDialog || get("aria-modal") === "true" || element.matches(":modal") || undefined;
    const lines = linesOf(element);
    return { kind, modal, name: name || tidy(lines[0], 70), cells: lines.slice(0, MOST_CELLS) };
  }
  if (kind && kind !== "item") return { kind, name: name || tidy(get("aria-label"), 70) || undefined };
  const isInside =
    (parent?.record && isRow(parent.record.markup)) || outer?.kind === "navigation" || outer?.kind === "menu";
  const cells = !isInside && (kind || isRepeated(branch)) ? cardCells(branch) : undefined;
  if (cells) return { kind: "item", cells, name: name || undefined };
  return name && (presses + fields > 0 || tag !== "main") ? { kind: "panel", name } : undefined;
}

/** The place among its row's cells of the cell that `branch` lies in. */
function cellOf({ markup, scope: { branch } }: Found, row: Branch): number | undefined {
  if (row.markup.get("role") === "row" && row.markup.tag !== "tr") {
    const at = Array.from(row.markup.element.querySelectorAll(ARIA_CELLS)).findIndex((own) =>
      own.contains(markup.element),
    );
    return at < 0 ? undefined : at;
  }
  let cell = branch;
  while (cell && cell.parent !== row) cell = cell.parent;
  if (row.markup.tag === "dd") return 1;
  if (!cell) return undefined;
  let place = 0;
  for (let before = cell.markup.element.previousElementSibling; before; before = before.previousElementSibling)
    place += (before as HTMLTableCellElement).colSpan || 1;
  return place;
}

/** Gives the regions, each after the one that it lies in, and tells each control which is its own. */
export function regionsOf(branches: Branch[], found: Found[]): RegionFacts[] {
  count(branches, found);
  const regions: RegionFacts[] = [];
  /** The cards that are links as a whole. */
  const linkCards = new Map<Element, number>();
  /** The regions whose first record has been seen. */
  const listed = new Set<number | undefined>();
  let headerOnly: string[] | undefined;
  for (const branch of branches) {
    const { parent, markup } = branch;
    [branch.region, branch.record] = [parent?.region, parent?.record];
    const outer = regions[branch.region ?? -1];
    const own = describe(branch, outer);
    if (!own) continue;
    if (own.kind === "row" && outer?.kind === "table") {
      if (isHeader(branch)) {
        headerOnly = outer.columns = own.cells?.map((cell) => tidy(cell));
        continue;
      }
      // A grid with a fixed header keeps that in a table of its own.
      if (headerOnly?.length === own.cells?.length) outer.columns ??= headerOnly;
      headerOnly = undefined;
      if (parent?.markup.tag === "tfoot" && String(own.cells?.map((cell) => tidy(cell))) === String(outer.columns))
        continue;
    }
    own.parent = branch.region;
    own.opens = branch.opens ? rowGuard(markup.element) : undefined;
    const isRecord = own.kind === "row" || own.kind === "item";
    if (isRecord && !listed.has(branch.region)) own.scrolls = scrollerOf(markup.element) && true;
    if (isRecord) listed.add(branch.region);
    own.node = knownOf(markup.element).node;
    nodes.set(own.node, markup.element);
    branch.region = regions.push(own) - 1;
    if (isRecord) branch.record = branch;
    if (own.kind === "item" && markup.tag === "a") linkCards.set(markup.element, branch.region);
  }
  for (const entry of found) {
    const { scope, facts } = entry;
    const record = scope.branch?.record;
    facts.region = linkCards.get(entry.markup.element) ?? scope.branch?.region;
    if (record && regions[record.region ?? -1]?.kind === "row") facts.cell = cellOf(entry, record);
  }
  return regions;
}
