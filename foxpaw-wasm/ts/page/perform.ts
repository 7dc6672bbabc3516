// Carries out a batch of actions, checking each target just before it is touched.

import type { ActRequest, ActResult, Refusal } from "../page-data.ts";
import { codeBoxOf } from "./editors.ts";
import { click, drag, focus, press, pressChord } from "./events.ts";
import {
  actionOf,
  checkedOf,
  defaultButton,
  guardOf,
  heldBy,
  isDisabled,
  isField,
  isMixed,
  markupOf,
  namesOf,
  type Role,
  roleOf,
} from "./facts.ts";
import { hover } from "./hover.ts";
import { forgetLabels, labelsOf } from "./names.ts";
import { rootOf } from "./native.ts";
import type { Batch, FileData, Response, Targeted } from "./protocol.ts";
import { ROW_GUARD, rowGuard } from "./regions.ts";
import { documentMark, isTakenOver, knownOf, nodes } from "./registry.ts";
import { formOf, rowText } from "./relations.ts";
import { frameKey, hasLoadedSince } from "./report.ts";
import { isFarFromEnd, nextSighting, scroll } from "./scrolling.ts";
import { type Session, startSession } from "./session.ts";
import { after, pause } from "./timers.ts";
import { boxOf, elementAt, focused, holds, parentOf, tidy } from "./tree.ts";
import { attach, select, type, typeInCell } from "./typing.ts";

/** How long a call waits by itself for what it started. The core waits on from there. */
const OWN_WAIT_MS = 1000;
const POLL_MS = 100;
const CURTAIN_MS = 4000;
/** The longest animation that is waited out. */
const FADE_MS = 700;
/** The longest timer by which a list that has been scrolled may put off asking for more. */
const LOADER_MS = 2000;
const OUTLINE = { outline: ["2px solid #ff7139", "2px solid #ff713900"] };

interface Aim {
  element: Element;
  role: Role;
  hit: Element;
  x: number;
  y: number;
}
type Observed = Response & { gone: boolean };

let current: Session | undefined;

const refuse = (reason: Refusal, detail: string): ActResult => ({ ok: false, reason, detail: detail.toWellFormed() });

const isPressing = ({ request: { op }, leeway }: Targeted): boolean =>
  op === "click" || op === "enter" || op === "drag" || leeway === "presses";

function roleNow(element: Element): Role {
  return roleOf(markupOf(element)) ?? knownOf(element).role ?? "button";
}

/** Why the target may not be touched, short of being covered. In a batch, its own state may have moved on. */
function objection(
  element: Element | undefined,
  { guard, request }: Targeted,
  isFirst: boolean,
): ActResult | undefined {
  if (!element?.isConnected) return refuse("gone", "it has been removed");
  const [markup, role, { face, row }] = [markupOf(element), roleNow(element), knownOf(element)];
  if (!boxOf(face) || element.closest('[inert],[aria-hidden="true"]'))
    return refuse("hidden", "it is no longer visible");
  if (isDisabled(element)) return refuse("disabled", "it is disabled");
  const isTyping = request.op === "type" || request.op === "date";
  if (isTyping && ((element as HTMLInputElement).readOnly || element.ariaReadOnly === "true"))
    return refuse("readonly", "it is read-only");
  // A card that is dragged as a whole has no guard.
  if (guard === "" && request.op === "drag") return undefined;
  if (guard.startsWith(ROW_GUARD))
    return rowGuard(element) === guard ? undefined : refuse("stale", "its row has changed");
  const now = guardOf(role, namesOf(markup, role)[0], rowText(row), heldBy(element, role), checkedOf(markup), markup);
  return now === guard || (!isFirst && now.split(".")[0] === guard.split(".")[0])
    ? undefined
    : refuse("stale", "it has changed since it was read");
}

/** Finds a point at which the control can be hit, scrolling to it if need be; or else what lies over it. */
function aim(element: Element): Aim | Element {
  const { face } = knownOf(element);
  const frame = parentOf(face);
  // A widget draws its placeholder, or its chosen value, over its own input.
  const isOwn = (hit: Element): boolean =>
    holds(face, hit) ||
    labelsOf(element).some((label) => holds(label, hit)) ||
    (face.getRootNode() as ShadowRoot).host === hit ||
    (hit === frame && getComputedStyle(face).pointerEvents === "none") ||
    ((face !== element || element.role === "combobox") &&
      frame !== null &&
      holds(parentOf(frame) ?? frame, hit) &&
      (parentOf(frame) ?? frame).querySelectorAll("input:not([type=hidden])").length <= 1);
  let cover: Element = face;
  for (const block of [undefined, "center", "start", "end"] as const) {
    if (block) face.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    for (const box of Array.from(face.getClientRects()).slice(0, 3)) {
      const [x, y] = [
        (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2,
        (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2,
      ];
      const hit = box.bottom > 0 && box.top < innerHeight ? elementAt(x, y) : null;
      if (hit && isOwn(hit))
        return { element, role: roleNow(element), hit: face === element && holds(element, hit) ? hit : element, x, y };
      cover = hit ?? cover;
    }
  }
  return cover;
}

/** A blank sheet over the whole of a page that has no dialog: an application's loading screen. */
function isCurtain(cover: Element): boolean {
  const { width, height } = cover.getBoundingClientRect();
  const isWhole = width * height > 0.9 * innerWidth * innerHeight && !tidy(cover.textContent);
  return isWhole && /load|hydrat|splash|fade|leave/.test(cover.getAttribute("class") ?? "");
}

/** What lies over a control may be on its way out. */
async function aimPatiently(element: Element): Promise<Aim | Element> {
  let first = aim(element);
  // In a tab in the background, each frame of its fading takes a second.
  for (
    const end = performance.now() + CURTAIN_MS;
    !("hit" in first) && isCurtain(first) && performance.now() < end;
    first = aim(element)
  )
    await pause(100);
  if ("hit" in first) return first;
  const moving: Animation[] = [];
  for (let part: Element | null = first; part; part = part.assignedSlot ?? parentOf(part))
    moving.push(...part.getAnimations());
  const left = moving.map(
    ({ effect, currentTime }) => Number(effect?.getComputedTiming().endTime) - Number(currentTime),
  );
  const longest = Math.max(0, ...left.filter((ms) => ms < FADE_MS));
  if (longest === 0) return first;
  await pause(longest + 50);
  return aim(element);
}

function pressEnter(element: Element, session: Session): ActResult | undefined {
  const form = element.localName === "input" ? formOf(element) : null;
  const button = form ? (defaultButton(form) as HTMLElement | undefined) : undefined;
  if (button && !boxOf(button)) return refuse("hidden", "the form's default button is invisible");
  session.own = form ? { form, action: actionOf(form, button) } : undefined;
  focus(element);
  press(element, "Enter", () => {
    if (element.matches("button,a,summary,input[type=submit],input[type=button]")) (element as HTMLElement).click();
    else if (button) button.click();
    else if (form) HTMLFormElement.prototype.requestSubmit.call(form);
  });
  return undefined;
}

/** Does one action. It gives a result only to refuse. */
async function dispatch(
  { element, role, hit, x, y }: Aim,
  { request }: Targeted,
  files: FileData[],
  session: Session,
): Promise<ActResult | undefined> {
  const { op, value = "" } = request;
  const values = request.values ?? [value];
  if (op === "click") {
    const form = formOf(element);
    session.own = form ? { form, action: actionOf(form, element) } : undefined;
    await click(element, hit, x, y);
  } else if (op === "drag") {
    const place = nodes.get(Number(value));
    if (!place?.isConnected) return refuse("gone", "the place to drop it has been removed");
    await drag(hit, x, y, place, () => frames(session, 1));
  } else if (op === "enter") {
    return pressEnter(element, session);
  } else if (op === "key") {
    focus(element);
    pressChord(element, value);
  } else if (op === "check" || op === "uncheck") {
    if (checkedOf(markupOf(element)) === undefined) return refuse("unsupported", "it has no on and off");
    // A script that has come since the box was set hears of it only by a change.
    if (knownOf(element).isBare && isTakenOver(element) && isSet(element, op)) await click(element, element, x, y);
    // A half-ticked box may go to either side first.
    for (let clicks = isMixed(markupOf(element)) ? 2 : 1; clicks > 0 && !isSet(element, op); clicks--)
      await click(element, element, x, y);
  } else if (op === "select") {
    if (element.localName !== "select" || !select(element as HTMLSelectElement, values))
      return refuse("unsupported", "it has no such enabled option");
  } else if (op === "attach") {
    const given = files.filter(({ name }) => values.includes(name));
    if ((element as HTMLInputElement).type !== "file" || given.length < values.length)
      return refuse("unsupported", `the files option has no file named ${values.join(", ")}`);
    attach(element as HTMLInputElement, given);
  } else if (role === "gridcell" && op === "type") {
    if (!(await typeInCell(element, value, session.turn))) return refuse("readonly", "the cell has no editor");
  } else if (
    !isField(role) ||
    element.localName === "select" ||
    (role === "combobox" && element.localName !== "input" && !(element as HTMLElement).isContentEditable)
  ) {
    return refuse("unsupported", "it takes no text");
  } else {
    const held = request.at ? heldBy(element, role) : "";
    const isRich = request.at && ((element as HTMLElement).isContentEditable || codeBoxOf(element) !== null);
    // A text that ends its last line needs no second line break.
    const added = request.at === "end" && held.endsWith("\n") ? value.replace(/^\n/, "") : value;
    const parts = request.replaces ? held.split(request.replaces) : undefined;
    if (parts && isRich) return refuse("unsupported", "words cannot be replaced within such an editor");
    if (parts && parts.length !== 2)
      return refuse("unsupported", `it holds “${request.replaces}” ${parts.length - 1} times, and not once`);
    const whole = parts?.join(value) ?? (request.at === "start" ? added + held : held + added);
    knownOf(element).typed = whole;
    await type(element, isRich ? added : whole, request, session.turn);
  }
  return undefined;
}

const isSet = (element: Element, op: "check" | "uncheck"): boolean =>
  !isMixed(markupOf(element)) && checkedOf(markupOf(element)) === (op === "check");

/** What the page has made of an action, once its own work is done. */
function outcome(element: Element, { op, value = "", values = [value] }: ActRequest, session: Session): ActResult {
  if (op === "click" || op === "enter" || (op === "key" && session.submitted))
    return { ok: true, submitted: session.submitted };
  if (!element.isConnected || session.gone) return { ok: true };
  if ((op === "check" || op === "uncheck") && !isSet(element, op)) return refuse("unsupported", "it would not toggle");
  if (op === "select" && !values.includes((element as HTMLSelectElement).value))
    return refuse("unsupported", "the page undid the choice");
  if (op !== "type" && op !== "date") return { ok: true };
  const held = heldBy(element, roleNow(element));
  if ((element as HTMLInputElement).type !== "password") return { ok: true, value: held.toWellFormed() };
  return held === value
    ? { ok: true, value: held && "•••" }
    : refuse("unsupported", "the field did not keep the password");
}

/** Lets the page draw what it has been given, and hear what has come into view by that. */
async function frames(session: Session, count: number): Promise<void> {
  for (let left = document.hidden ? 0 : count; left > 0; left--)
    await new Promise((resolve) => [requestAnimationFrame(resolve), after(100, () => resolve(0))]);
  await session.turn();
}

/** Scrolling, hovering and a key for the page as a whole need no point to hit, and no guard. */
async function gesture(element: Element | undefined, action: Targeted, session: Session): Promise<ActResult> {
  const { op, value } = action.request;
  if (op === "hover" && !element?.isConnected) return refuse("gone", "it has been removed");
  [session.cause, session.consent] = [{ generation: 0 }, action];
  const onlyDraws = value === "left" || value === "right" || (value === "page" && element && isFarFromEnd(element));
  if (op === "scroll") session.longestTimer = onlyDraws ? -1 : LOADER_MS;
  if (op === "key") pressChord(focused() ?? document.documentElement, value ?? "");
  else if (op === "hover" && element) hover(knownOf(element).face);
  else scroll(element, value);
  if (op === "scroll") {
    if (value === "stay") await nextSighting(LOADER_MS);
    await frames(session, 2);
  }
  return { ok: true };
}

/** A refusal, or the element that was acted on. */
async function attempt(
  action: Targeted,
  isFirst: boolean,
  key: string,
  files: FileData[],
  session: Session,
): Promise<ActResult | Element> {
  const [element, { request }] = [nodes.get(action.node), action];
  if (request.op === "scroll" || request.op === "hover" || (request.op === "key" && action.node === 0))
    return gesture(element, action, session);
  const refusal =
    objection(element, action, isFirst) ??
    (isFirst && frameKey() !== key
      ? refuse("stale", "the page's address or one of its fields has changed")
      : undefined);
  if (refusal || !element) return refusal ?? refuse("gone", "it has been removed");
  const target = await aimPatiently(element);
  if (!("hit" in target))
    return refuse("covered", `it is covered by <${target.localName}> ${tidy(target.textContent, 60)}`);
  if (request.mark !== false && !document.hidden) knownOf(element).face.animate(OUTLINE, 400);
  if (rootOf(element) !== document) session.guard(rootOf(element));
  session.cause = { generation: 0 };
  [session.isDispatching, session.isTyping, session.consent] = [true, request.op === "type", action];
  const failure = await dispatch(target, action, files, session);
  await Promise.resolve();
  [session.isDispatching, session.isTyping] = [false, false];
  if (!isPressing(action)) knownOf(element).isBare = !isTakenOver(element);
  return failure ?? element;
}

export async function perform({ key, actions }: Batch, files: FileData[]): Promise<Observed> {
  if (!key.startsWith(`${documentMark}.`))
    return { results: [refuse("navigated", "the page has been replaced")], gone: false };
  current?.end();
  forgetLabels();
  const { op, hold }: ActRequest = actions[0]?.request ?? { op: "scroll" };
  const mayLeave = !hold || nodes.get(actions[0]?.node ?? 0)?.localName === "a";
  const session = startSession(actions[0] && isPressing(actions[0]) && mayLeave ? "press" : "fill");
  current = session;
  const attempts: (ActResult | Element)[] = [];
  for (const action of actions) {
    const done = await attempt(action, attempts.length === 0, key, files, session);
    // Our own earlier writes changed this target, so it has not been attempted: the core reads it afresh.
    if ("ok" in done && !done.ok && attempts.length > 0 && done.reason !== "unsupported") break;
    attempts.push(done);
    if (("ok" in done && !done.ok) || session.stopped || session.leaving) break;
  }
  await session.lapse(2);
  await session.until(OWN_WAIT_MS, () => session.leaving || !session.isBusy());
  const results = attempts.map((done, index) =>
    "ok" in done ? done : outcome(done, actions[index]?.request ?? { op }, session),
  );
  if (session.stopped) {
    results.splice(
      -1,
      1,
      refuse(
        session.stopped,
        session.stopped === "submit"
          ? "it would have sent the form or left the page"
          : "the form's destination changed as it was sent",
      ),
    );
  }
  return { results, activity: session.drain(), leaving: session.leaving, gone: session.gone };
}

/** Loads an address, as following a link to it would. */
export function go(url: string): Response {
  current?.end();
  const session = startSession("listen");
  current = session;
  const isSameDocument = url.includes("#") && url.split("#")[0] === location.href.split("#")[0];
  // Following a link to the very same fragment would load nothing.
  const reloads = isSameDocument && url === location.href;
  session.leaving = reloads || !isSameDocument;
  // Only a forced reload keeps Firefox from putting typed values back, which would pass for stored ones.
  if (reloads) Reflect.apply(location.reload, location, [true]);
  else location.assign(url);
  return { activity: session.drain(), leaving: session.leaving };
}

/** Waits for pending work to end, or with none, for a change. Changes inside shadow roots and fades are polled for. */
export async function watch(ms: number): Promise<Observed> {
  if (!current || current.isOver) current = startSession("listen");
  const session = current;
  const wasBusy = session.isBusy();
  await session.until(Math.min(ms, wasBusy ? OWN_WAIT_MS : POLL_MS), (changed) =>
    wasBusy ? !session.isBusy() : changed || hasLoadedSince(),
  );
  return { activity: session.drain(), leaving: session.leaving, gone: session.gone };
}
