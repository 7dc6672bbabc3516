// biome-ignore-all lint/performance/useDomNodeTextContent: only text that a person can see counts
// What one element says about itself.

import type { Control } from "../page-data.ts";
import { codeBoxOf, codeIn, nameBehind } from "./editors.ts";
import {
  chipsBefore,
  isBareList,
  isStandingMenu,
  menuOf,
  selectBehind,
  shownAround,
  shownBeside,
  takesSeveral,
  twinOf,
} from "./lists.ts";
import { ariaName, contentOf, iconIn, labelsOf, nearbyText } from "./names.ts";
import { attribute, attributeNames, fits } from "./native.ts";
import { hash, isTakenOver, knownOf } from "./registry.ts";
import { tidy } from "./tree.ts";

export type Role = Control["role"];
/** Members at their default are left out, and the core fills them in. */
export type Facts = { [Key in keyof Known]?: Known[Key] | undefined } & { role: Role; label: string };
/** With what only the core's own decisions read. */
type Known = Control &
  Record<"draggable" | "scripted" | "twinned" | "posts" | "busy" | "mixed" | "loaded" | "unheard", boolean> & {
    box: string;
    twin: [string, string];
  };

const ROLES =
  /^(button|link|checkbox|radio|switch|tab|menuitem|menuitemradio|option|gridcell|combobox|textbox|searchbox|spinbutton|slider)$/;
const INPUT_ROLES: Record<string, Role> = {
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  submit: "button",
  image: "button",
  button: "button",
  reset: "button",
  file: "button",
};

export const isField = (role: Role): boolean =>
  role === "textbox" || role === "combobox" || role === "searchbox" || role === "spinbutton" || role === "slider";
export const isToggle = (role: Role): boolean => role === "checkbox" || role === "radio" || role === "switch";

/** An element's attributes, asked for only if it has them: each call into the page has its price. */
export interface Markup {
  element: Element;
  tag: string;
  type: string;
  get(name: string): string | null;
}

export function markupOf(element: Element, tag = element.localName): Markup {
  const names = attributeNames(element);
  const get = (name: string): string | null => (names.includes(name) ? attribute(element, name) : null);
  return { element, tag, get, type: tag === "input" ? (element as HTMLInputElement).type : "" };
}

export function roleOf({ element, tag, type, get }: Markup): Role | undefined {
  const given =
    get("role")?.replace("menuitemcheckbox", "checkbox").replace("treeitem", "option") ??
    (tag === "div" && isBareList(element, get("class") ?? "") ? "combobox" : "");
  if (type === "hidden") return undefined;
  // It is no choice of whatever list is open.
  if (given === "menuitem" && isStandingMenu(element.closest("[role=menu]"))) return tag === "a" ? "link" : "button";
  if (tag !== "input" && get("aria-haspopup") === "listbox" && (tag === "button" || given === "button"))
    return "combobox";
  // ARIA 1.1 puts the role on a wrapper around the real input.
  if (
    given === "combobox" &&
    tag !== "input" &&
    element.querySelector("input:not([type=hidden],[aria-hidden=true],[role=listbox] *)")?.checkVisibility()
  )
    return undefined;
  if (ROLES.test(given)) return given as Role;
  if (tag === "input") return INPUT_ROLES[type] ?? "textbox";
  if (tag === "select") return "combobox";
  if (tag === "button" || tag === "summary") return "button";
  if (tag === "a") return get("href") === null ? undefined : "link";
  const editable = get("contenteditable");
  return tag === "textarea" ||
    (editable !== null && editable !== "false") ||
    (tag === "body" && document.designMode === "on")
    ? "textbox"
    : undefined;
}

export function heldBy(element: Element, role: Role, tag = element.localName): string {
  const input = element as HTMLInputElement;
  if (tag === "input" && role === "button")
    return input.files ? Array.from(input.files, (file) => file.name).join(", ") : input.value;
  const code = role === "textbox" && tag !== "input" && codeBoxOf(element);
  if (code) return codeIn(code);
  if (tag === "input" || tag === "textarea" || tag === "select") return input.value;
  if (role === "slider" || role === "spinbutton") return element.getAttribute("aria-valuenow") ?? "";
  return role === "combobox"
    ? tidy(contentOf(element, menuOf(element), false, true), 500)
    : isField(role)
      ? (element as HTMLElement).innerText.replace(/\n\n/g, "\n").replaceAll("\u200b", "").trim()
      : "";
}

export function checkedOf({ element, type, get }: Markup): boolean | undefined {
  if (type === "checkbox" && get("role") === "button") return undefined;
  if (type === "checkbox" || type === "radio") return (element as HTMLInputElement).checked;
  const state = get("aria-checked") ?? get("aria-selected") ?? get("aria-pressed");
  return state === null ? undefined : state === "true";
}

/** Half ticked: neither on nor off. */
export const isMixed = ({ element, type, get }: Markup): boolean =>
  type === "checkbox" ? (element as HTMLInputElement).indeterminate : get("aria-checked") === "mixed";

export const isDisabled = (element: Element): boolean =>
  fits(element, ':disabled,[aria-disabled="true"],[aria-disabled="true"] *');

/** Its name, and the text beside it where that is not its name. */
export function namesOf(
  { element, tag, type, get }: Markup,
  role: Role,
): [label: string, hint: string, guessed?: true] {
  const takesLabel = isField(role) || isToggle(role) || type === "file" || type === "checkbox";
  // What a library calls its own editor says less than what the page calls it.
  const code = role === "textbox" && tag !== "input" ? codeBoxOf(element) : null;
  const isStandIn = code || (role === "textbox" && tag !== "input" && tag !== "textarea");
  const behind = isStandIn && nameBehind(code ?? element, 2);
  if (behind) return [behind, ""];
  if (code) return [nearbyText(code), "", true];
  let label = get("aria-labelledby") !== null ? ariaName(element, !isField(role)) : tidy(get("aria-label"));
  if (!label && takesLabel)
    label = tidy(
      labelsOf(element, get("id") ?? "")
        .map((part) => contentOf(part, element))
        .join(" "),
    );
  if (!label && tag === "input" && role === "button" && type !== "file")
    label = tidy(get("value") ?? get("alt") ?? (type === "button" ? "" : type.replace("image", "submit")));
  if (!label && !isField(role) && tag !== "input") label = tidy(contentOf(element));
  const replaced = !label && role === "combobox" && tag !== "input" && tag !== "select" && selectBehind(element);
  if (replaced)
    label = tidy(
      labelsOf(replaced)
        .map((part) => contentOf(part, replaced))
        .join(" "),
    );
  // The words in a switch may only tell its state, as "Enabled" does.
  if (label)
    return [label, tag === "button" && isToggle(role) && get("aria-label") === null ? nearbyText(element) : ""];
  const host = takesLabel ? (element.getRootNode() as ShadowRoot).host : undefined;
  const byHost =
    host &&
    tidy(
      ariaName(host) ||
        host.getAttribute("label") ||
        labelsOf(host)
          .map((part) => contentOf(part, host))
          .join(" "),
    );
  const nearby = byHost || (takesLabel ? (isToggle(role) && nearbyText(element, true)) || nearbyText(element) : "");
  label = tidy(get("title") || get("placeholder") || get("aria-placeholder"));
  if (label) return [label, nearby];
  if (nearby) return byHost ? [nearby, ""] : [nearby, "", true];
  const icon = role === "button" || role === "link" ? iconIn(element) : "";
  if (icon) return [icon, "", true];
  return [
    "",
    takesLabel ? "" : tidy(`${get("class") ?? ""} ${element.firstElementChild?.getAttribute("class") ?? ""}`, 80),
  ];
}

/** The first half says what it is, and the second what state it is in. */
export function guardOf(
  role: Role,
  label: string,
  rowText: string,
  value: string,
  checked: boolean | undefined,
  markup: Markup,
): string {
  return `${hash(`${role}|${label}|${markup.get("name")}|${markup.type}|${markup.get("href")}|${rowText}`)}.${hash(`${value}|${checked}`)}`;
}

/** A control named "action" hides the form's own property, so the attribute is read. */
export function actionOf(form: HTMLFormElement, button?: Element | null): string {
  const given = button?.getAttribute("formaction") ?? Element.prototype.getAttribute.call(form, "action");
  return (given ? URL.parse(given, document.baseURI)?.href : undefined) ?? location.href;
}

export function defaultButton(form: HTMLFormElement): Element | undefined {
  const root = Node.prototype.getRootNode.call(form) as Document;
  return Array.from(root.querySelectorAll<HTMLButtonElement>("button:default,input:default")).find(
    (button) => button.form === form && /submit|image/.test(button.type),
  );
}

/** Attributes by which a script makes a link post. */
const POSTING = [
  "data-method",
  "data-turbo-method",
  "data-confirm",
  "data-url",
  "hx-post",
  "hx-put",
  "hx-delete",
  "onclick",
];

export function factsOf(markup: Markup, role: Role, style?: CSSStyleDeclaration): Facts & { value: string } {
  const { element, tag, type, get } = markup;
  const [label, hint, guessed] = namesOf(markup, role);
  const value = heldBy(element, role, tag);
  const facts: Facts & { value: string } = { role, tag, label, guessed, value, checked: checkedOf(markup) };
  const is = (name: string, aria: string): true | undefined => get(name) !== null || get(aria) === "true" || undefined;
  const expanded =
    tag === "summary"
      ? String((element.parentElement as HTMLDetailsElement).open)
      : role === "button" && type === "checkbox"
        ? String((element as HTMLInputElement).checked)
        : get("aria-expanded");
  facts.type = type || undefined;
  facts.hint =
    hint ||
    (role === "button" || role === "gridcell"
      ? (get("data-date") ?? get("data-day") ?? get("title") ?? undefined)
      : undefined);
  facts.name = get("name") ?? undefined;
  facts.disabled = isDisabled(element) || undefined;
  facts.expanded = expanded === null ? undefined : expanded === "true";
  facts.popup = get("aria-haspopup") ?? undefined;
  if (tag === "a") {
    facts.href = get("href") ?? undefined;
    facts.hint ||= get("rel") === "next" ? "next" : undefined;
    facts.scripted = POSTING.some((name) => get(name) !== null) || undefined;
  }
  if (!isField(role) && !isToggle(role) && type !== "file") return facts;
  const known = knownOf(element);
  const { typed } = known;
  const most = get("maxlength");
  facts.domId = get("id") ?? undefined;
  facts.placeholder = get("placeholder") ?? undefined;
  // Lists call themselves a new password to keep the browser's own suggestions away.
  facts.autofill = get("autocomplete")?.toLowerCase();
  if (role === "combobox" && type !== "password" && facts.autofill === "new-password") facts.autofill = "off";
  facts.dateFormat = get("data-format") ?? get("data-date-format") ?? undefined;
  facts.maxLength = most !== null && Number(most) > 0 ? Math.min(Math.floor(Number(most)), 1e6) : undefined;
  facts.readOnly = is("readonly", "aria-readonly");
  facts.required = is("required", "aria-required");
  facts.multiple = is("multiple", "aria-multiple");
  known.secret ||= type === "password";
  facts.secret = known.secret || undefined;
  facts.intact = typed === undefined ? undefined : typed === value;
  facts.unheard = (known.isBare && isTakenOver(element)) || undefined;
  facts.mixed = (isToggle(role) && isMixed(markup)) || undefined;
  const holdsText = value !== "" && typed === undefined && isField(role) && (tag === "input" || tag === "textarea");
  facts.loaded = (holdsText && type !== "range" && value !== (element as HTMLInputElement).defaultValue) || undefined;
  if (tag === "select") {
    const options = Array.from((element as HTMLSelectElement).querySelectorAll<HTMLOptionElement>("option:enabled"));
    const grouped = element.querySelector("optgroup") !== null;
    facts.options = options.map((option) => ({
      value: option.value,
      label: tidy(option.label),
      selected: option.selected,
      ...(grouped && { group: tidy(option.closest("optgroup")?.label) }),
    }));
  } else if (tag === "input" && isField(role)) {
    const parent = element.parentElement;
    const suggests =
      role === "combobox" ||
      /list|both/.test(get("aria-autocomplete") ?? "") ||
      facts.popup === "listbox" ||
      parent?.role === "combobox" ||
      isBareList(parent);
    facts.autocomplete = suggests || undefined;
    facts.multiple ||= (suggests && takesSeveral(element)) || undefined;
    if (suggests && (!value || facts.readOnly)) facts.shown = shownAround(element, label) || undefined;
    const twin = suggests || facts.autofill === "off" ? twinOf(element) : undefined;
    facts.twin = twin && [twin.name || twin.id, twin.value && String(hash(twin.value))];
    const replaced = suggests ? selectBehind(element) : undefined;
    if (replaced?.multiple) {
      facts.multiple = true;
      facts.shown = Array.from(replaced.selectedOptions, (option) => tidy(option.label)).join(", ") || undefined;
    }
    if (replaced && (guessed || !label || label === facts.placeholder))
      facts.hint = namesOf(markupOf(replaced), role)[0];
    if (!suggests && (type === "text" || type === "search")) {
      facts.twinned = twin && true;
      // An input with no border of its own lies in a box that draws one, and that may hold chips too.
      if (style?.borderTopWidth === "0px") {
        facts.box = tidy(`${element.parentElement?.className} ${element.parentElement?.parentElement?.className}`, 120);
        facts.shown = shownAround(element, label) || undefined;
      }
      facts.shown ??= chipsBefore(element) || undefined;
    }
  } else if (role === "combobox") {
    facts.multiple ||= selectBehind(element)?.multiple || takesSeveral(element) || undefined;
    facts.shown = shownBeside(element) || undefined;
  } else if (get("aria-multiline") === "false" && tag !== "textarea") {
    facts.box = tidy(element.parentElement?.className, 120);
    facts.shown = shownAround(element, label) || undefined;
  }
  return facts;
}
