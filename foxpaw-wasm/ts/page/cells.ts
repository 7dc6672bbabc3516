// biome-ignore-all lint/performance/useDomNodeTextContent: only text that a person can see counts
// A row's cells, each under its own column: spans are filled in, and a grid's own numbering is followed.

import { type Markup, markupOf } from "./facts.ts";
import type { Branch } from "./regions.ts";
import { tidy } from "./tree.ts";

/** A cell that reaches down into later rows. */
export interface Hanging {
  rows: number;
  text: string;
}

export interface Cells {
  texts: string[];
  /** The grid's own column for each text, if it numbers them. */
  places?: number[];
  /** The place among the texts at which each cell starts. */
  starts: Map<Element, number>;
  isCut: boolean;
}

const CELL_CHARS = 100_000;
const MOST_COLUMNS = 1000;
const ARIA_CELLS = "[role$=cell],[role$=header]";

export function linesOf(element: Element): string[] {
  const lines = ((element as HTMLElement).innerText ?? "").split(/[\n\t]/);
  return lines.map((line) => tidy(line, CELL_CHARS + 1)).filter(Boolean);
}

/** A cell that shows only an icon, such as a tick, is read by that icon's name. */
function cellText(cell: Element): string {
  const icon = (): Element | null => cell.querySelector("img[alt],svg[aria-label],[role=img][aria-label]");
  const text = linesOf(cell).join("\n");
  return text || (cell.firstElementChild ? tidy(icon()?.getAttribute("alt") ?? icon()?.ariaLabel) : "");
}

/** The cell of the box that selects a row has no room for words: any that it holds are for screen readers. */
const isSelector = (cell: Element): boolean =>
  cell.querySelector('[type="checkbox"]') !== null && cell.clientWidth < 60;

/** A `rowspan` of 0 reaches to the end of its group. */
function spanOf({ get }: Markup, name: "rowspan" | "colspan"): number {
  const given = get(name) ?? get(`aria-${name}`);
  return given === "0" && name === "rowspan" ? Infinity : Math.max(Number.parseInt(given ?? "", 10) || 1, 1);
}

const columnOf = ({ get }: Markup): number => Math.min(Number(get("aria-colindex")), MOST_COLUMNS) - 1;

function termAndDefinition(definition: Element): Cells {
  let term = definition.previousElementSibling;
  while (term && term.localName !== "dt") term = term.previousElementSibling;
  return { texts: [term ? cellText(term) : "", cellText(definition)], starts: new Map(), isCut: false };
}

/** A row of one cell across its table holds a toolbar, a group's heading or "No results", and is no record. */
export function isBanner({ cells: [only, other] = [], parent }: Branch): boolean {
  return only !== undefined && !other && spanOf(only, "colspan") > 2 && !parent?.hanging?.some((own) => own.rows > 0);
}

/** Counts a row that is no record against the cells that reach down past it. */
export function passOver({ parent }: Branch): void {
  for (const own of parent?.hanging ?? []) if (own) own.rows--;
}

/** The rows of a group must be read in their order. */
export function cellsOf({ markup: { element, tag }, cells, parent }: Branch): Cells {
  if (tag === "dd") return termAndDefinition(element);
  const own = cells ?? Array.from(element.querySelectorAll(ARIA_CELLS), (cell) => markupOf(cell));
  const isNumbered = own.length > 0 && own.every((cell) => columnOf(cell) >= 0);
  if (isNumbered) own.sort((a, b) => columnOf(a) - columnOf(b));
  const [texts, places, starts] = [[] as string[], [] as number[], new Map<Element, number>()];
  const hanging = parent?.hanging ?? [];
  function put(text: string, place = (places.at(-1) ?? -1) + 1): void {
    texts.push(text);
    places.push(place);
  }
  function inherit(): void {
    for (let above = hanging[texts.length]; above && above.rows-- > 0; above = hanging[texts.length]) put(above.text);
  }
  for (const cell of own) {
    inherit();
    starts.set(cell.element, texts.length);
    const text = texts.length === 0 && isSelector(cell.element) ? "" : cellText(cell.element);
    const [rows, columns] = [spanOf(cell, "rowspan") - 1, spanOf(cell, "colspan")];
    for (let part = 0; part < columns && texts.length <= MOST_COLUMNS; part++) {
      if (rows > 0) hanging[texts.length] = { rows, text: part === 0 ? text : "" };
      put(part === 0 ? text : "", isNumbered ? columnOf(cell) + part : undefined);
    }
  }
  // A short row may have such cells beyond its end.
  for (inherit(); hanging.some((above, at) => at > texts.length && above.rows > 0); inherit()) put("");
  if (parent && hanging.length > 0) parent.hanging = hanging;
  const isCut = texts.length > MOST_COLUMNS || texts.some((text) => text.length > CELL_CHARS);
  return {
    texts: isCut ? texts.map((text) => text.slice(0, CELL_CHARS)) : texts,
    starts,
    isCut,
    ...(isNumbered && { places }),
  };
}

/** Where the names in a header's lower row repeat, each takes that of the group above it. */
export function underGroups(names: string[], groups: string[] = []): string[] {
  const repeats = (name: string): boolean => name !== "" && names.indexOf(name) !== names.lastIndexOf(name);
  const groupOf = (at: number): string => groups.slice(0, at + 1).findLast(Boolean) ?? "";
  return names.map((name, at) => (repeats(name) && groupOf(at) !== name ? `${groupOf(at)} ${name}`.trim() : name));
}
