// Reports what a person does, each time with the frame as it is just before the page reacts.

import type { FollowTerms, GestureMessage, Response } from "./protocol.ts";
import { knownOf, nodes } from "./registry.ts";
import { read } from "./report.ts";

/** It stops if the extension has not renewed it for this long. */
const LEASE_MS = 3000;
/** The page is looked at once it has been still for the first of these, and at the latest after the second. */
const [STILL_MS, RESTLESS_MS] = [80, 400];
const TEXT_CHARS = 20_000;
/** A pointer that has moved further while it was down has dragged. */
const DRAG_PX = 20;

type Field = HTMLInputElement;

let current: { token: string; renew(): void; end(): Promise<unknown> } | undefined;

const textOf = (field: Field): string | undefined =>
  field.type === "password" || knownOf(field).secret
    ? undefined
    : // biome-ignore lint/performance/useDomNodeTextContent: an editor's lines are elements
      (field.isContentEditable ? field.innerText : field.value)?.toWellFormed();

/** Outside the body, where no reading sees it. */
function showNotice(text: string): HTMLElement {
  const bar = document.createElement("div");
  bar.attachShadow({ mode: "closed" }).append(text);
  bar.style.cssText = `all:initial;position:fixed;z-index:2147483647;inset:auto 8px 8px auto;padding:6px 12px;border-radius:16px;
    background:#c50042;color:#fff;font:600 13px system-ui;pointer-events:none`;
  if (window === top) document.documentElement.append(bar);
  return bar;
}

function start({ token, notice, points }: FollowTerms): NonNullable<typeof current> {
  const [bar, stopper, befores, typed] = [
    showNotice(notice),
    new AbortController(),
    new WeakMap<Element, string | undefined>(),
    new Set<Field>(),
  ];
  let [lease, still, restless]: (ReturnType<typeof setTimeout> | undefined)[] = [];

  function tell(kind: GestureMessage["kind"], path: EventTarget[] = [], text = ""): Promise<unknown> {
    for (const timer of [still, restless]) clearTimeout(timer);
    restless = undefined;
    const report = read(TEXT_CHARS);
    const faces = new Map<unknown, number>(
      [...nodes].flatMap(
        ([node, own]) =>
          [
            [knownOf(own).face, node],
            [own, node],
          ] as const,
      ),
    );
    const hit = path.flatMap((own) => faces.get(own) ?? faces.get((own as HTMLLabelElement).control) ?? []);
    const edits = [...typed].map((own) => ({ node: knownOf(own).node, before: befores.get(own), value: textOf(own) }));
    for (const own of typed) befores.delete(own);
    typed.clear();
    const message: GestureMessage = { token, kind, nodes: hit, typed: edits, report, ...(text && { text }) };
    return browser.runtime.sendMessage(message).catch(() => undefined);
  }
  function lookSoon(): void {
    clearTimeout(still);
    still = setTimeout(() => tell("look"), STILL_MS);
    restless ??= setTimeout(() => tell("look"), RESTLESS_MS);
  }
  function on(type: string, listener: (event: KeyboardEvent, field: Field) => unknown): void {
    const hear = (event: Event): unknown =>
      event.isTrusted && listener(event as KeyboardEvent, event.composedPath()[0] as Field);
    addEventListener(type, hear, { capture: true, signal: stopper.signal });
  }
  const swallow = (event: Event): unknown => [event.preventDefault(), event.stopImmediatePropagation()];

  on("pointerdown", (event) => (event as unknown as PointerEvent).button === 0 && tell("press", event.composedPath()));
  let grip: MouseEvent | undefined;
  on("pointerdown", (event) => {
    grip = event as unknown as MouseEvent;
  });
  on("pointerup", (event) => {
    const { x, y } = event as unknown as MouseEvent;
    if (grip && Math.hypot(x - grip.x, y - grip.y) > DRAG_PX) tell("drop").then(lookSoon);
  });
  on("copy", (event, field) => {
    const { selectionStart: from, selectionEnd: to } = field;
    const text = field.matches?.("input,textarea")
      ? textOf(field)?.slice(from ?? 0, to ?? undefined)
      : String(getSelection());
    if (text) tell("copy", event.composedPath(), text.slice(0, TEXT_CHARS).toWellFormed());
  });
  on("dragend", () => tell("drop").then(lookSoon));
  // A page's script may click such a link by itself, for a file that it has made.
  const hearFile = (event: Event): unknown =>
    !points && event.composedPath().some((own) => (own as Element).matches?.("a[download]")) && tell("download");
  addEventListener("click", hearFile, { capture: true, signal: stopper.signal });
  on("keydown", (event, target) => {
    const isText =
      target.isContentEditable || target.matches("textarea,select,input:not([type=submit],[type=button],[type=image])");
    const isPress = event.key === "Enter" || event.key === " ";
    if (isPress && (points || !isText)) tell("press", event.composedPath());
    else if (event.key === "Enter" && target.localName === "input") tell("enter", event.composedPath());
    if (isPress && points) swallow(event);
  });
  if (points) for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) on(type, swallow);
  on("beforeinput", (_, field) => befores.has(field) || befores.set(field, textOf(field)));
  on("input", (_, field) => typed.add(field) && lookSoon());
  on("click", lookSoon);
  on("keyup", lookSoon);
  const observer = new MutationObserver(lookSoon);
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  tell("look");

  function end(): Promise<unknown> {
    const last = tell("look");
    stopper.abort();
    observer.disconnect();
    clearTimeout(lease);
    bar.remove();
    current = undefined;
    return last;
  }
  function renew(): void {
    clearTimeout(lease);
    lease = setTimeout(end, LEASE_MS);
  }
  return { token, renew, end };
}

/** Starts or renews following, or with no terms, ends it. */
export async function follow(terms: FollowTerms | undefined): Promise<Response> {
  if (current && current.token !== terms?.token) await current.end();
  if (terms) current ??= start(terms);
  current?.renew();
  return {};
}
