// One pass over the document, finding each control that a person could see or scroll to.

import { codeBoxOf, isCodeBox } from "./editors.ts";
import { type Facts, factsOf, isField, isToggle, type Markup, markupOf, type Role, roleOf } from "./facts.ts";
import { isBareList, isStandingMenu, menuOf } from "./lists.ts";
import { ariaName, labelsOf, sectionName } from "./names.ts";
import { DOCUMENT, rectOf, styleOf } from "./native.ts";
import { type Branch, branchOf, noteChild } from "./regions.ts";
import { knownOf } from "./registry.ts";
import { boxOf, isDrawn, parentOf, shadowOf, tidy } from "./tree.ts";

export const MOST_CONTROLS = 20_000;

interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What an element inherits from those around it. */
export interface Scope {
  section: string;
  group: string;
  /** The dialog, listbox, menu or grid that it is in. */
  panel?: Element | undefined;
  row?: Element | undefined;
  form?: HTMLFormElement | undefined;
  /** Beyond these edges nothing can be scrolled to. */
  reach: Edges;
  /** Inside a control or a label, or under an element that already has the pointer cursor. */
  claimed: boolean;
  /** Inside a list widget, whose parts are no fields of their own unless they can be typed into. */
  inList?: boolean | undefined;
  /** Inside the choices of a list that uses no roles. */
  inMenu?: boolean | undefined;
  branch?: Branch;
}

export interface Found {
  markup: Markup;
  facts: Facts & { value: string };
  scope: Scope;
  box: DOMRect;
}

export interface Walk {
  found: Found[];
  roots: ShadowRoot[];
  frames: Element[];
  notices: Element[];
  embeds: Element[];
  branches: Branch[];
  /** Each heading, with its level and how many controls and branches come before it. */
  headings: { element: Element; level: number; control: number; branch: number }[];
  /** Elements that are marked busy, and spinners. */
  waiting: Element[];
  cut: boolean;
}

const SKIPPED = new Set([
  "script",
  "style",
  "head",
  "template",
  "noscript",
  "br",
  "hr",
  "option",
  "datalist",
  "meta",
  "link",
  "path",
]);
const PANELS = /^(dialog|alertdialog|listbox|menu|grid|tree)$/;
/** How sites that use no ARIA mark an error message, in any language. */
const ERROR_CLASS = /(^|[\s_-])(error|errorlist|alert-danger|invalid-feedback)([_-](message|msg|text|list))?(\s|$)/;
const SPINNER_CLASS = /(^|[\s_-])(spinner|spinning|spin|skeleton|loading|loader|animate-pulse)(\s|$)/;
/** How text that turns into a field is marked, where it has no pointer cursor. */
const EDITABLE_CLASS = /(^|[\s_-])(editable|inline-?edit)([\s_-]|$)/i;
const CLICK_TITLE = /^click /i;
const HEADING = /^h[1-6]$/;
const MOST_HEADINGS = 300;
const ROWS = /^(tr|li|article|row|listitem)$/;
const ANYWHERE: Edges = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

const overlaps = (box: Edges, { left, top, right, bottom }: Edges): boolean =>
  Math.min(box.right, right) - Math.max(box.left, left) > 2 &&
  Math.min(box.bottom, bottom) - Math.max(box.top, top) > 2;

function reachWithin(element: Element, style: CSSStyleDeclaration, overflow: string, outer: Edges): Edges {
  if (overflow === "visible") return outer;
  const box = rectOf(element);
  if (style.display === "contents" || element === DOCUMENT.body) return outer;
  if (/auto|scroll/.test(overflow)) return overlaps(box, outer) ? ANYWHERE : { left: 0, top: 0, right: 0, bottom: 0 };
  return {
    left: Math.max(box.left, outer.left),
    top: Math.max(box.top, outer.top),
    right: Math.min(box.right, outer.right),
    bottom: Math.min(box.bottom, outer.bottom),
  };
}

const isClipped = ({ clip, clipPath }: CSSStyleDeclaration): boolean =>
  /^rect\(([012]px,? ?){4}\)$/.test(clip) || /^(inset\((50|100)%\)|circle\(0)/.test(clipPath);

/** A styled box or file input hides behind its label, and a list's or slider's input inside its own frame. */
function standIn({ element, tag, type }: Markup, role: Role): Element | undefined {
  const code = tag === "textarea" && codeBoxOf(element);
  if (code) return code;
  if (
    tag !== "input" ||
    !(isToggle(role) || type === "checkbox" || type === "file" || role === "combobox" || role === "slider")
  )
    return undefined;
  const [parent, isLaidOut] = [parentOf(element), element.checkVisibility({ visibilityProperty: true })];
  const faces = isField(role) ? [] : [...labelsOf(element)];
  if (isLaidOut && parent && (isField(role) || rectOf(element).width > 2)) {
    const outer = parentOf(parent) ?? parent;
    faces.push(parent, outer, (role === "combobox" && parentOf(outer)) || outer);
  }
  return faces.find((face) => boxOf(face));
}

/** The row of a button that shows only under the pointer, which synthetic events cannot bring about. */
function hoverRow(element: Element, row: Element | undefined): Element | undefined {
  const marked = row && element.checkVisibility() && element.closest('[class*="hover"],[class*="actions"]');
  return marked && marked !== row && row.contains(marked) ? row : undefined;
}

export function walk(start: Element): Walk {
  const result: Walk = {
    found: [],
    roots: [],
    frames: [],
    notices: [],
    embeds: [],
    branches: [],
    headings: [],
    waiting: [],
    cut: false,
  };
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const left = document.dir === "rtl" ? -Infinity : -scrollX;
  const page: Edges = {
    left,
    top: -scrollY,
    right: Math.max(scrollWidth, innerWidth) - scrollX,
    bottom: Math.max(scrollHeight, innerHeight) - scrollY,
  };

  function add(markup: Markup, role: Role, scope: Scope, draggable?: true): void {
    const { element } = markup;
    let face: Element | undefined = element;
    let box = boxOf(element);
    const style = box && styleOf(element);
    const position = style?.position ?? "static";
    const isLoose = position !== "static" && position !== "relative";
    if (
      !box ||
      (style && isLoose && isClipped(style)) ||
      !overlaps(box, isLoose && (scope.panel || position === "fixed") ? page : scope.reach)
    ) {
      face = standIn(markup, role) ?? (role === "button" || role === "link" ? hoverRow(element, scope.row) : undefined);
      box = face && boxOf(face);
      // A code editor keeps its text area in a box of no height.
      if (!face || !box || !overlaps(box, markup.tag === "textarea" ? ANYWHERE : scope.reach)) return;
    }
    const known = knownOf(element);
    [known.face, known.role] = [face, role];
    result.cut = result.found.length >= MOST_CONTROLS;
    if (result.cut) return;
    const facts = factsOf(markup, role, style);
    facts.draggable = draggable;
    result.found.push({ markup, facts, scope, box });
  }

  function enter(markup: Markup, style: CSSStyleDeclaration, outer: Scope, isControl: boolean): Scope {
    const { element, tag, get } = markup;
    const role = get("role") ?? "";
    const section = sectionName(element, tag, role);
    const { position, overflow } = style;
    // A positioned box may escape the boxes that clip its parent.
    const escapes =
      position === "fixed" || (position === "absolute" && (element as HTMLElement).offsetParent === DOCUMENT.body);
    const around = escapes || (position === "absolute" && PANELS.test(role)) ? page : outer.reach;
    // Spelled out, as the bundler turns a spread into a slow helper.
    const { section: named, group, panel, row, form, claimed, inList, inMenu } = outer;
    const reach = reachWithin(element, style, overflow, around);
    const scope: Scope = { section: named, group, panel, row, form, reach, claimed, inList, inMenu };
    scope.claimed ||= isControl || tag === "label";
    scope.inList ||= role === "combobox";
    const parent = outer.branch?.markup;
    if (
      position === "absolute" &&
      parent &&
      isBareList(parent.element, parent.get("class") ?? "") &&
      menuOf(parent.element) === element
    )
      [scope.claimed, scope.inMenu] = [false, true];
    scope.branch = branchOf(markup, outer.branch, section, position === "fixed", overflow !== "visible");
    result.branches.push(scope.branch);
    if (section) scope.section = section;
    if (tag === "fieldset" || role === "group" || role === "radiogroup") scope.group = section;
    if (role === "listbox") scope.group = ariaName(element);
    if (PANELS.test(role || tag) && !isStandingMenu(element)) scope.panel = element;
    if (ROWS.test(role || tag)) scope.row = element;
    if (tag === "form") scope.form = element as HTMLFormElement;
    return scope;
  }

  function visit(element: Element, outer: Scope): void {
    const tag = element.localName;
    if (result.cut || SKIPPED.has(tag)) return;
    const first = element.firstElementChild;
    if (tag === "label" && !first) return;
    const markup = markupOf(element, tag);
    const { get } = markup;
    const classes = get("class") ?? "";
    noteChild(outer.branch, markup);
    const spins =
      (classes !== "" && SPINNER_CLASS.test(classes)) ||
      (get("role") === "progressbar" && get("aria-valuenow") === null);
    if ((spins || get("aria-busy") === "true") && boxOf(element)) result.waiting.push(element);
    if (get("aria-hidden") === "true" || get("inert") !== null) return;
    const level = HEADING.test(tag) ? Number(tag[1]) : get("role") === "heading" ? Number(get("aria-level")) || 2 : 0;
    if (level && result.headings.length < MOST_HEADINGS)
      result.headings.push({
        element,
        level: Math.min(Math.max(Math.floor(level), 1), 9),
        control: result.found.length,
        branch: result.branches.length,
      });
    if (tag === "iframe" || tag === "frame") result.frames.push(element);
    if (tag === "iframe" || get("data-sitekey") !== null) result.embeds.push(element);
    const isMarked =
      classes !== "" &&
      ERROR_CLASS.test(classes) &&
      !element.querySelector("input,select,textarea,button,label") &&
      !roleOf(markup);
    if (isMarked || get("role") === "alert" || get("aria-live") === "assertive" || get("aria-invalid") === "true")
      result.notices.push(element);
    const role = roleOf(markup);
    if (outer.inList && role === "textbox" && get("aria-readonly") === "true") return;
    if (role) add(markup, role, outer);
    if (tag === "input" || tag === "select" || tag === "textarea" || role === "textbox") return;
    const shadow = shadowOf(element);
    const slotted = tag === "slot" ? (element as HTMLSlotElement).assignedElements({ flatten: true }) : [];
    const isLeaf = (!first && !shadow && slotted.length === 0 && tag !== "dd") || tag === "svg";
    if (isLeaf && (role || outer.claimed)) return;
    const style = styleOf(element);
    const [before, cursor] = [result.found.length, role || outer.claimed || tag === "label" ? "" : style.cursor];
    const drags = cursor === "grab" || cursor === "move" || (cursor !== "" && get("draggable") === "true") || undefined;
    const edits = (): boolean => EDITABLE_CLASS.test(classes) || CLICK_TITLE.test(get("title") ?? "");
    const pointing = cursor === "pointer" || drags === true || (cursor !== "" && isLeaf && edits());
    let own: Branch | undefined;
    if (!isLeaf && style.display !== "none" && !(style.position === "absolute" && isClipped(style))) {
      const scope = enter(
        markup,
        style,
        outer,
        role !== undefined || pointing || (classes !== "" && isCodeBox(classes)),
      );
      own = scope.branch;
      if (shadow) result.roots.push(shadow);
      if (slotted.length > 0) for (const child of slotted) visit(child, scope);
      else
        for (let child = shadow ? shadow.firstElementChild : first; child; child = child.nextElementSibling)
          visit(child, scope);
    }
    const isPlain = (): boolean => result.found.length === before && tidy(element.textContent, 81).length <= 80;
    if (pointing && (drags || isPlain()) && isDrawn(element))
      add(markup, outer.inMenu ? "option" : "button", outer, drags);
    // Some rows get their pointer cursor only under a real pointer.
    const isClickable =
      markup.tag === "tr" && markup.get("tabindex") === "0" && /clickable/.test(markup.get("class") ?? "");
    if ((pointing || isClickable) && own && !drags) own.opens = true;
  }

  visit(start, { section: "", group: "", reach: page, claimed: false });
  return result;
}
