// biome-ignore-all lint/performance/useDomNodeTextContent: only text that a person can see counts
// The page as a tree: its tables, rows, repeated cards, dialogs, panels and navigation.

import type { Region } from "../page-data.ts";
import { type Cells, cellsOf, type Hanging, isBanner, linesOf, passOver, underGroups } from "./cells.ts";
import { isField, type Markup } from "./facts.ts";
import { isStandingMenu } from "./lists.ts";
import { ariaName } from "./names.ts";
import { hash, knownOf, nodes } from "./registry.ts";
import { measure, panOf } from "./scrolling.ts";
import { tidy } from "./tree.ts";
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
  /** How many regions come before it. */
  earlier?: number;
  /** It hides or scrolls what does not fit in it. */
  clips: boolean;
  scroller?: Element | null;
  /** The children of a `tr`. */
  cells?: Markup[];
  /** On a group of rows, by column. */
  hanging?: Hanging[];
  /** The place among its row's cells at which each cell starts. */
  starts?: Map<Element, number>;
}

export type RegionFacts = { [Key in keyof Region]?: Region[Key] | undefined } & {
  opens?: string | undefined;
  cut?: boolean | undefined;
  top?: number;
  index?: number | undefined;
  places?: number[] | undefined;
  scroll?: { isAtTop: boolean; isAtEnd: boolean; isHollow: boolean; isBoxed: boolean };
  total?: number | undefined;
  width?: number | undefined;
  pan?: number | undefined;
};

export const ROW_GUARD = "row:";

/** Equal across reads if a row that opens as a whole still says the same. */
export const rowGuard = (row: Element): string => ROW_GUARD + hash(row.textContent ?? "");

const DIALOG_CHARS = 1500;
/** More text than this is a part of the page, unless several like it stand in a row. */
const CARD_CHARS = 6000;
const MOST_LINES = 60;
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

/** A count or a place that a page gives, if it is one. */
const figureOf = (text: string | null): number | undefined =>
  /^[1-9]\d{0,8}$/.test(text ?? "") ? Number(text) : undefined;
const isRow = ({ tag, get }: Markup): boolean => tag === "tr" || get("role") === "row";
const firstClass = ({ get }: Markup): string => /\S+/.exec(get("class") ?? "")?.[0] ?? "";

/** Notes an element among the children of `parent`. */
export function noteChild(parent: Branch | undefined, markup: Markup): void {
  if (parent?.markup.tag === "tr") {
    parent.cells ??= [];
    parent.cells.push(markup);
  }
  if (parent && parent.children++ === 0) parent.shape += `>${markup.tag}.${firstClass(markup)}`;
}

export function branchOf(
  markup: Markup,
  parent: Branch | undefined,
  name: string,
  isFixed: boolean,
  clips: boolean,
): Branch {
  const shape = `${markup.tag}.${firstClass(markup)}`;
  return { markup, parent, name, isFixed, clips, shape, children: 0, presses: 0, fields: 0, labelled: 0 };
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

function isHeader({ markup: { element, tag }, parent }: Branch): boolean {
  if (tag !== "tr") return tag !== "dd" && element.querySelector("[role=columnheader]") !== null;
  const isOnlyHeads = (): boolean =>
    element.lastElementChild?.localName === "th" && element.querySelector(":scope>td:not(:empty)") === null;
  return parent?.markup.tag === "thead" || isOnlyHeads();
}

/** A card's lines, and the emphasised parts of them, which is where its name tends to stand. */
function cardCells({ markup: { element }, presses, labelled, parent, shape }: Branch): string[] | undefined {
  const isAmongMany = (parent?.kin?.get(shape)?.count ?? 0) > 3;
  if (!isAmongMany && (element.textContent?.length ?? 0) > CARD_CHARS) return undefined;
  const lines = linesOf(element);
  // A box that holds nothing but buttons and links is a part of a record or of a menu, unless it has several lines.
  const own = lines.join("").replace(/[^\p{L}\p{N}]/gu, "").length;
  if (lines.length === 0 || (presses > 0 && own <= labelled && (presses < 2 || !element.querySelector("a[href]"))))
    return undefined;
  const parts = Array.from(element.querySelectorAll(":is(b,strong,span,label,code):not(a *,button *)"))
    .slice(0, 12)
    .map((part) => tidy(part.textContent, 300))
    .filter((part) => part && lines.some((line) => line.includes(part)));
  const whole = (line: string): string =>
    [line, ...new Set(parts.filter((part) => part !== line && line.includes(part)))].join("\n");
  return lines.slice(0, MOST_LINES + 1).map(whole);
}

/** One bar of links that stands above and below something. Two records would not lead to the same places. */
function isToolbar({ markup: { element }, parent, shape, presses }: Branch): boolean {
  if (parent?.kin?.get(shape)?.count !== 2 || presses < 2) return false;
  const links = (own: Element): string =>
    Array.from(own.querySelectorAll("a[href]"), (link) => link.getAttribute("href")).join();
  const isTwin = (own: Element): boolean =>
    own !== element && own.textContent === element.textContent && links(own) === links(element);
  return /[^#,]/.test(links(element)) && Array.from(element.parentElement?.children ?? []).some(isTwin);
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
  if (kind === "row") return { kind };
  if (kind === "menu" && isStandingMenu(element)) return { kind: "navigation" };
  if (kind === "table") {
    const counted = (what: string): number | undefined => figureOf(get(what));
    const called = tidy(ariaName(element) || (element as HTMLTableElement).caption?.innerText, 70) || undefined;
    return { kind, name: called, total: counted("aria-rowcount"), width: counted("aria-colcount") };
  }
  if (kind === "dialog") {
    const modal = looksLikeDialog || get("aria-modal") === "true" || element.matches(":modal") || undefined;
    const lines = linesOf(element).join("\n").slice(0, DIALOG_CHARS).split("\n").filter(Boolean);
    return { kind, modal, name: name || tidy(lines[0], 70), cells: lines.slice(0, MOST_LINES) };
  }
  if (kind && kind !== "item") return { kind, name: name || tidy(get("aria-label"), 70) || undefined };
  const isInside =
    (parent?.record && isRow(parent.record.markup)) || outer?.kind === "navigation" || outer?.kind === "menu";
  const cells = !isInside && (kind || (isRepeated(branch) && !isToolbar(branch))) ? cardCells(branch) : undefined;
  if (cells) return { kind: "item", cells, name: name || undefined, cut: cells.length > MOST_LINES || undefined };
  return name && (presses + fields > 0 || tag !== "main") ? { kind: "panel", name } : undefined;
}

/** The place among its row's cells of the cell that a control lies in, or is. */
function cellOf({ markup, scope }: Found, row: Branch): number | undefined {
  let at = row.markup.tag === "dd" ? 1 : row.starts?.get(markup.element);
  for (let cell = scope.branch; cell && cell !== row && at === undefined; cell = cell.parent)
    at = row.starts?.get(cell.markup.element);
  return at;
}

/** What is known of a table while its rows are read. */
interface Grid {
  /** The region of each numbered row. A grid with pinned columns draws a row in several parts. */
  rows: Map<number, number>;
  header?: number | undefined;
  isMeasured?: boolean;
}

const isPlain = (places: number[] | undefined): boolean => !places?.some((place, at) => place !== at);

/** Adds the cells of a further part of a row. */
function join(row: RegionFacts, texts: string[], part: Cells): void {
  for (const [cell, at] of part.starts) part.starts.set(cell, at + texts.length);
  row.places = [...(row.places ?? texts.keys()), ...(part.places ?? [])];
  texts.push(...part.texts);
}

function takeHeader(table: RegionFacts, grid: Grid, cells: Cells, index: number | undefined): void {
  cells.texts = cells.texts.map((text) => tidy(text));
  if (index && index === grid.header && table.columns && cells.places) return void join(table, table.columns, cells);
  [table.columns, table.places] = [
    underGroups(cells.texts, table.columns),
    isPlain(cells.places) ? undefined : cells.places,
  ];
  table.total &&= table.total - 1;
  grid.header = index;
}

/** Gives the regions, each after the one that it lies in, and tells each control which is its own. */
export function regionsOf(branches: Branch[], found: Found[]): RegionFacts[] {
  count(branches, found);
  const [regions, records]: [RegionFacts[], [Branch, RegionFacts][]] = [[], []];
  /** The cards that are links as a whole. */
  const linkCards = new Map<Element, number>();
  const [grids, isScripted] = [new Map<RegionFacts, Grid>(), document.scripts.length > 0];
  let headerOnly: string[] | undefined;

  /** Reads a row's cells, and says whether it is a record of its own. */
  function isRecordRow(branch: Branch, own: RegionFacts, outer: RegionFacts | undefined): boolean {
    const table = outer?.kind === "table" ? outer : undefined;
    const pass = (): false => {
      if (table?.total) table.total--;
      return false;
    };
    if (branch.hasRows || isBanner(branch)) {
      passOver(branch);
      return pass();
    }
    const [cells, index] = [cellsOf(branch), figureOf(branch.markup.get("aria-rowindex"))];
    [branch.starts, own.cells, own.cut] = [cells.starts, cells.texts, cells.isCut || undefined];
    // An empty row only keeps room, as for those that are not drawn.
    if (cells.starts.size < 2 && branch.presses + branch.fields === 0 && cells.texts.every((text) => !text))
      return false;
    if (!table) return true;
    const grid: Grid = grids.get(table) ?? { rows: new Map() };
    grids.set(table, grid);
    if (isHeader(branch)) {
      takeHeader(table, grid, cells, index);
      headerOnly = table.columns;
      return false;
    }
    // A grid with a fixed header keeps that in a table of its own.
    if (headerOnly?.length === cells.texts.length) table.columns ??= headerOnly;
    headerOnly = undefined;
    if (
      branch.parent?.markup.tag === "tfoot" &&
      String(cells.texts.map((cell) => tidy(cell))) === String(table.columns)
    )
      return pass();
    if (isScripted && table.pan === undefined && (!grid.isMeasured || grid.rows.has(index ?? 0)))
      table.pan = panOf(
        branch.markup.element,
        [...cells.starts.keys()],
        (table.width ?? 0) > (table.columns ?? cells.texts).length,
      );
    grid.isMeasured = true;
    const first = cells.places && grid.rows.get(index ?? 0);
    const begun = regions[first ?? -1];
    if (begun?.cells) {
      join(begun, begun.cells, cells);
      [branch.region, branch.record] = [first, branch];
      return false;
    }
    if (index) grid.rows.set(index, regions.length);
    [own.index, own.places] = [index, isPlain(cells.places) ? undefined : cells.places];
    return true;
  }

  for (const branch of branches) {
    const { parent, markup } = branch;
    [branch.region, branch.record, branch.earlier] = [parent?.region, parent?.record, regions.length];
    const outer = regions[branch.region ?? -1];
    const own = describe(branch, outer);
    if (!own || (own.kind === "row" && !isRecordRow(branch, own, outer))) continue;
    own.parent = branch.region;
    own.opens = branch.opens ? rowGuard(markup.element) : undefined;
    own.node = knownOf(markup.element).node;
    nodes.set(own.node, markup.element);
    branch.region = regions.push(own) - 1;
    if (own.kind !== "row" && own.kind !== "item") continue;
    branch.record = branch;
    records.push([branch, own]);
    if (own.kind === "item" && markup.tag === "a") linkCards.set(markup.element, branch.region);
  }
  if (isScripted) measure(records);
  for (const entry of found) {
    const { scope, facts } = entry;
    const record = scope.branch?.record;
    facts.region = linkCards.get(entry.markup.element) ?? scope.branch?.region;
    if (record && regions[record.region ?? -1]?.kind === "row") facts.cell = cellOf(entry, record);
  }
  return regions;
}
