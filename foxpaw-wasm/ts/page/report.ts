// biome-ignore-all lint/performance/useDomNodeTextContent: only text that a person can see counts
// One frame's report: its controls, its text and its messages.

import { nameBehind } from "./editors.ts";
import { type Facts, guardOf, heldBy, isField, isToggle, type Role } from "./facts.ts";
import { forgetLabels, nearbyText } from "./names.ts";
import type { Report } from "./protocol.ts";
import { regionsOf } from "./regions.ts";
import { documentMark, hash, knownOf, nodes } from "./registry.ts";
import { formOf, relate, rowText } from "./relations.ts";
import { boxOf, focused, holds, isDrawn, NOTICE_CHARS, referenced, tidy } from "./tree.ts";
import { type Found, walk } from "./walk.ts";

const MOST_TUCKED = 400;
const TUCKED = 'a[href]:not([href^="#"],[data-method],[data-turbo-method],[data-confirm],[data-url],[onclick])';

/** The fields of the last reading, whose values make up the frame's key. */
let fields: { element: Element; role: Role; tag: string }[] = [];

let wasLoading = false;

/** Whether the document has finished loading since the last reading. */
export const hasLoadedSince = (): boolean => wasLoading && document.readyState === "complete";

function keyOf(values: string[]): string {
  return `${documentMark}.${hash(`${location.href}\n${values.join("\n")}`)}`;
}

const stateOf = (element: Element, role: Role, value: string): string =>
  isToggle(role) ? String((element as HTMLInputElement).checked ?? element.ariaChecked) : value;

export function frameKey(): string {
  return keyOf(
    fields.map(({ element, role, tag }) =>
      element.isConnected ? stateOf(element, role, heldBy(element, role, tag)) : "\0",
    ),
  );
}

function finish(
  { markup, facts, scope, box }: Found,
  active: Element | null,
  view: [number, number],
  rows: Map<Element | undefined, string>,
): Facts {
  const { node, row } = knownOf(markup.element);
  const text = rows.get(row) ?? rows.set(row, rowText(row)).get(row) ?? "";
  nodes.set(node, markup.element);
  const done: Facts = facts;
  done.node = node;
  done.guard = guardOf(facts.role, facts.label, text, facts.value, facts.checked, markup);
  done.row = row && hash(text);
  done.section = scope.section || undefined;
  done.offscreen = box.top >= view[1] || box.bottom <= 0 || box.right <= 0 || box.left >= view[0] || undefined;
  done.focused = markup.element === active || undefined;
  done.value = (facts.secret && facts.value ? "•••" : facts.value.slice(0, 500)) || undefined;
  return done;
}

function errorsOf(notices: Element[], found: Found[]): string[] {
  const describe = (notice: Element): string => {
    if (notice.ariaInvalid !== "true")
      return boxOf(notice) ? tidy((notice as HTMLElement).innerText, NOTICE_CHARS) : "";
    const own = found.find(({ markup }) => markup.element === notice);
    const isError = (part: Element): boolean =>
      part.matches('[role=alert],[class*="error"],[class*="invalid"],[id*="error"]');
    const parts = [
      ...referenced(notice, "aria-errormessage"),
      ...referenced(notice, "aria-describedby").filter(isError),
    ];
    const said = parts
      .map((part) => (boxOf(part) ? tidy((part as HTMLElement).innerText, NOTICE_CHARS) : ""))
      .find(Boolean);
    return own ? `${own.facts.label.replace(/\s*:$/, "")}: ${said ?? "invalid"}` : "";
  };
  const explained = notices
    .filter((notice) => notice.ariaInvalid === "true")
    .flatMap((notice) => referenced(notice, "aria-errormessage"));
  return Array.from(new Set([...explained, ...notices].slice(0, 50).map(describe)))
    .filter(Boolean)
    .slice(0, 10);
}

function textOf(roots: ShadowRoot[], most: number): string {
  const parts = [document.body, ...roots.flatMap((root) => Array.from(root.children).filter(isDrawn))];
  const text = parts
    .map((part) => (part as HTMLElement | null)?.innerText ?? "")
    .join("\n")
    .slice(0, 2 * most);
  return text
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim()
    .slice(0, most);
}

/** Marks the controls that lie in something busy, or in a form that does. */
function noteWaiting(waiting: Element[], found: Found[]): void {
  const areas = waiting.slice(0, 20).flatMap((element) => {
    const isMarked = element.ariaBusy === "true";
    return isMarked && !element.matches("input,button") ? [formOf(element) ?? element] : [];
  });
  if (areas.length === 0) return;
  for (const { markup, facts } of found) facts.busy = areas.some((area) => holds(area, markup.element)) || undefined;
}

/** Links that are in the document but not shown, as those of a menu that opens under the pointer. */
function tuckedLinks(found: Found[]): { label: string; href: string }[] {
  const shown = new Set(found.map(({ markup }) => markup.element));
  const links = Array.from(document.querySelectorAll(TUCKED)).filter((link) => !shown.has(link));
  return links
    .slice(0, MOST_TUCKED)
    .map((link) => ({ label: tidy(link.textContent, 80), href: link.getAttribute("href") ?? "" }));
}

/** The page that "Back" would lead to, as far as this origin may know it. */
function addressBefore(): string | undefined {
  const at = navigation.currentEntry?.index ?? 0;
  return (at > 0 && navigation.entries()[at - 1]?.url) || undefined;
}

export function read(textLimit: number): Report {
  forgetLabels();
  const {
    found,
    roots,
    frames,
    notices,
    embeds,
    branches,
    headings: titles,
    waiting,
    cut,
  } = walk(document.querySelector("dialog:modal") ?? document.body ?? document.documentElement);
  relate(found);
  noteWaiting(waiting, found);
  const regions = regionsOf(branches, found);
  const children = frames
    .filter((frame) => boxOf(frame))
    .map((frame) => ({ frame, id: browser.runtime.getFrameId(frame) }))
    .filter(({ id }) => id > 0);
  for (const [node, element] of nodes) if (!element.isConnected) nodes.delete(node);
  const holding = found.filter(({ facts }) => isField(facts.role) || isToggle(facts.role));
  fields = holding.map(({ markup, facts }) => ({ element: markup.element, role: facts.role, tag: markup.tag }));
  const key = keyOf(holding.map(({ markup, facts }) => stateOf(markup.element, facts.role, facts.value)));
  const [active, rows] = [focused(), new Map<Element | undefined, string>()];
  const view: [number, number] = [innerWidth, innerHeight];
  const describeEmbed = (embed: Element): string =>
    ["src", "title", "class", "data-size"].map((name) => embed.getAttribute(name)?.slice(0, 600) ?? "").join(" ");
  const isWidget = (embed: Element): boolean => boxOf(embed) !== undefined && embed.localName !== "button";
  const headings = [document, ...roots].flatMap((root) =>
    Array.from(root.querySelectorAll<HTMLElement>("h1,h2")).slice(0, 100),
  );
  const body = JSON.stringify({
    title: document.title,
    text: textOf(roots, textLimit),
    headings: headings
      .filter(isDrawn)
      .map((heading) => tidy(heading.innerText))
      .filter(Boolean),
    more: (document.scrollingElement?.scrollHeight ?? 0) > scrollY + innerHeight + 2,
    errors: errorsOf(notices, found),
    embeds: embeds.slice(0, 300).filter(isWidget).map(describeEmbed),
    controls: found.map((entry) => finish(entry, active, view, rows)),
    regions,
    sections: titles
      .filter(({ element }) => isDrawn(element))
      .map(({ element, level, control, branch }) => ({
        name: tidy(element.textContent, 80),
        level,
        control,
        region: branches[branch]?.earlier ?? regions.length,
      })),
    tucked: tuckedLinks(found),
    hosted: children.map(({ frame, id }) => [id, nameBehind(frame, 8) || nearbyText(frame)]),
    cut,
  });
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  wasLoading = document.readyState !== "complete";
  return {
    frame: {
      url: location.href,
      base: document.baseURI === location.href ? undefined : document.baseURI,
      key,
      status: timing?.responseStatus || undefined,
      redirected: timing?.redirectCount === 1 || undefined,
      scripted: document.scripts.length > 0,
      loading: wasLoading,
      spinning: waiting.length > 0,
      hidden: document.hidden,
      before: addressBefore(),
    },
    children: children.map(({ id }) => id),
    // Half a surrogate pair, which a cut can leave, has no place in Rust's strings.
    body: !body.includes("\\ud")
      ? body
      : body.replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (escaped) => (escaped.length === 2 ? escaped : "\ufffd")),
  };
}
