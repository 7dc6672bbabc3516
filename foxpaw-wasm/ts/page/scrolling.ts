// How far a list can be scrolled, and scrolling it.

import { rectOf } from "./native.ts";
import type { Branch, RegionFacts } from "./regions.ts";
import { knownOf } from "./registry.ts";
import { after } from "./timers.ts";
import { parentOf } from "./tree.ts";

/** Less than this to scroll sideways is a border or a scroll bar. */
const SLACK_PX = 40;

function scrollsDown(box: Element): boolean {
  // A list that draws its own scroll bar hides the browser's.
  const scrolls = box.scrollHeight > 2 * box.clientHeight ? /auto|scroll|hidden/ : /auto|scroll/;
  return box.scrollHeight > box.clientHeight + 2 && scrolls.test(getComputedStyle(box).overflowY);
}

const scrollsSideways = (box: Element): boolean =>
  box.scrollWidth > box.clientWidth + SLACK_PX && /auto|scroll/.test(getComputedStyle(box).overflowX);

function boxAround(element: Element, scrolls: (box: Element) => boolean): Element | undefined {
  for (let box = parentOf(element); box && box !== document.documentElement; box = parentOf(box))
    if (scrolls(box)) return box;
  return undefined;
}

/** The box that scrolls a branch's children. */
function scrollerOf(branch: Branch | undefined): Element | null {
  if (!branch) return null;
  const { element } = branch.markup;
  if (branch.scroller === undefined)
    branch.scroller = branch.clips && scrollsDown(element) ? element : scrollerOf(branch.parent);
  return branch.scroller;
}

const pageBox = (): Element => document.scrollingElement ?? document.documentElement;

/** Where the content of a box starts, as it is scrolled now. */
const originOf = (box: Element | null): number => (box ? rectOf(box).top - box.scrollTop : -scrollY);

/** Whether room is kept under the last row, as for rows that are not drawn. */
function isHollow(row: Element, box: Element | null): boolean {
  const isFollowed = (part: Element): boolean => {
    for (let next = part.nextElementSibling; next; next = next.nextElementSibling)
      if (/\S/.test(next.textContent ?? "") && rectOf(next).top >= rectOf(row).bottom - 2) return true;
    return false;
  };
  const { bottom, height } = rectOf(row);
  let outer: Element | null = row;
  while (outer && outer !== box && !isFollowed(outer)) outer = parentOf(outer);
  const end = outer && outer !== box ? rectOf(outer).bottom : originOf(box) + (box ?? pageBox()).scrollHeight;
  return end - bottom > Math.max(height, SLACK_PX);
}

/** A list's records are told where they lie, and its last one how the list can be scrolled. */
export function measure(records: [Branch, RegionFacts][]): void {
  const lists = new Map<Branch | undefined, { origin: number; last: [Branch, RegionFacts] }>();
  for (const record of records) {
    const [{ parent, markup }, facts] = record;
    const list = lists.get(parent) ?? { origin: originOf(scrollerOf(parent)), last: record };
    facts.top = Math.round(rectOf(markup.element).top - list.origin) | 0;
    if (facts.top >= (list.last[1].top ?? 0)) list.last = record;
    lists.set(parent, list);
  }
  for (const [parent, { last }] of lists) {
    const [[{ markup }, facts], own] = [last, scrollerOf(parent)];
    const { scrollTop, scrollHeight, clientHeight } = own ?? pageBox();
    const rest = Math.floor((scrollHeight - clientHeight - scrollTop) / 3) * 3;
    if (own || scrollTop > 0 || rest > 0)
      facts.scroll = {
        isAtTop: scrollTop < 1,
        isAtEnd: rest <= 0,
        isBoxed: own !== null,
        isHollow: rest > 0 && isHollow(markup.element, own),
      };
  }
}

/** How far a row's grid is scrolled sideways, if it keeps room there for cells that it does not draw. */
export function panOf(row: Element, cells: Element[], hasMore: boolean): number | undefined {
  const box = boxAround(cells.at(-1) ?? row, scrollsSideways);
  const drawn = (): number => cells.reduce((sum, cell) => sum + rectOf(cell).width, 0);
  return box && (hasMore || drawn() < box.scrollWidth - 2 * SLACK_PX)
    ? Math.abs(Math.round(box.scrollLeft))
    : undefined;
}

function scrollSideways(row: Element, isOnward: boolean): Element | undefined {
  const box = boxAround(row, scrollsSideways);
  const step = (box?.clientWidth ?? 0) * (box && getComputedStyle(box).direction === "rtl" ? -0.5 : 0.5);
  box?.scrollTo({ left: isOnward ? box.scrollLeft + step : 0, behavior: "instant" });
  return box;
}

/** The last rows that have been drawn go to the top, so that no row is passed over. A tall one shows its end. */
function scrollOn(row: Element, box: Element | undefined): void {
  const [{ top, bottom }, edge] = [rectOf(row), box ? rectOf(box).top : 0];
  const view = Math.min(box?.clientHeight ?? innerHeight, innerHeight);
  (box ?? window).scrollBy({
    top: Math.max(top - edge - Math.min(2 * (bottom - top), view / 4), bottom - edge - view / 2, 40),
    behavior: "instant",
  });
}

/** Whether the list of a last row keeps room for more views, so that scrolling on sets off no request for more. */
export function isFarFromEnd(row: Element): boolean {
  const own = boxAround(row, scrollsDown);
  const { scrollTop, scrollHeight, clientHeight } = own ?? pageBox();
  return scrollHeight - scrollTop > 4 * clientHeight && isHollow(row, own ?? null);
}

/** `how` is a number of pixels, or `page`, `top`, `end`, `right`, `left` or `stay`; with none, it scrolls to the element. */
export function scroll(element: Element | undefined, how: string | undefined): void {
  const isInList =
    how !== undefined && (Number.isNaN(Number(how)) || element?.matches("[role=option],[role=row] *,[role=row]"));
  let box = element && isInList ? boxAround(element, scrollsDown) : undefined;
  if (how === "stay") return;
  if (how === "page" && element) scrollOn(element, box);
  else if ((how === "right" || how === "left") && element) box = scrollSideways(element, how === "right");
  else if (how === "top" || how === "end")
    (box ?? window).scrollTo({ top: how === "top" ? 0 : (box ?? pageBox()).scrollHeight, behavior: "instant" });
  else if (how === undefined && element?.isConnected)
    knownOf(element).face.scrollIntoView({ block: "center", behavior: "instant" });
  else (box ?? window).scrollBy({ top: Number(how ?? 560) || 0, behavior: "instant" });
  // The event comes with the next frame, which a background tab does not draw.
  if (document.hidden) (box ?? document).dispatchEvent(new Event("scroll", { bubbles: !box }));
}

/** A background tab draws about one frame a second, and only then tells what has come into view. */
export function nextSighting(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(end);
    const cancel = after(ms, end);
    function end(): void {
      observer.disconnect();
      cancel();
      resolve();
    }
    observer.observe(document.documentElement);
  });
}
