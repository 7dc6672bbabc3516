// biome-ignore-all lint/performance/useDomNodeTextContent: only text that a person can see counts
// Follows one batch of actions: what it has started, and whether it may send a form or leave the page.

import type { Refusal } from "../page-data.ts";
import { textOf } from "./body.ts";
import { actionOf } from "./facts.ts";
import { hook } from "./hooks.ts";
import type { Activity, Targeted } from "./protocol.ts";
import { after } from "./timers.ts";
import { boxOf, NOTICE_CHARS, tidy } from "./tree.ts";

/** A handler may still try to send this long after an action. */
const AFTERMATH_MS = 1000;

export interface Session {
  activity: Activity;
  /** Whether the action is a click or Enter, which alone may send or follow a link. */
  isPress: boolean;
  /** What the core has allowed the action besides. Any other box is answered with no. */
  consent: Partial<Targeted>;
  /** How many requests that no action caused are under way. */
  fetching: number;
  /** Whether it follows no action. */
  onlyListens: boolean;
  isDispatching: boolean;
  /** Whether the events being dispatched are those of typing. */
  isTyping: boolean;
  isOver: boolean;
  /** The longest timer that counts as the action's own work. */
  longestTimer: number;
  /** Set while page code runs because of the action. */
  cause: { generation: number; delay?: number } | undefined;
  /** The form that the action is meant to send, and where to. */
  own?: { form: HTMLFormElement; action: string } | undefined;
  submitted: boolean;
  stopped?: Refusal | undefined;
  leaving: boolean;
  gone: boolean;
  /** Notes a piece of pending work, and gives the function that ends it. */
  begin(): () => void;
  /** Lets the page's queued tasks run. Unlike a timer, this is not slowed in a background tab. */
  turn(): Promise<void>;
  /** Ends the present cause after some turns. */
  lapse(turns: number): Promise<void>;
  mayGo(form: HTMLFormElement, submitter: Element | null): boolean;
  went(form: HTMLFormElement, submitter: Element | null): void;
  /** Guards the forms of a shadow root, whose submit events do not leave it. */
  guard(root: EventTarget): void;
  /** Waits at most `ms` for `isEnough`, which is asked whenever something happens. */
  until(ms: number, isEnough: (changed: boolean) => boolean): Promise<void>;
  isBusy(): boolean;
  /** Hands over what has happened since the last call. */
  drain(): Activity;
  end(): void;
}

const noActivity = (): Activity => ({
  busy: false,
  requests: [],
  invalid: [],
  alerts: [],
  added: [],
  posts: [],
  bodies: [],
  questions: [],
  fetching: false,
});

const settingOf = (form: HTMLFormElement, submitter: Element | null, name: string): string | null =>
  submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);

const posts = (form: HTMLFormElement, submitter: Element | null): boolean =>
  /^post$/i.test(settingOf(form, submitter, "method") ?? "");

const SELF = /^(_self|_top|_parent)?$/i;

/** Whether a target names a new tab, and no frame that is there. */
function opensTab(target: string): boolean {
  const has = (view: Window | null): boolean => {
    try {
      return view?.document.querySelector(`:is(iframe,frame)[name="${CSS.escape(target)}"]`) != null;
    } catch {
      return true;
    }
  };
  return (
    !SELF.test(target) &&
    (/^_blank$/i.test(target) || !(target === window.name || has(window) || has(parent) || has(top)))
  );
}

/** Makes a link or a form that would open a tab use this one, for the moment that it takes. */
function retarget(element: Element | null, attribute: string): void {
  if (!element) return;
  const own = Element.prototype.getAttribute.call(element, attribute);
  const usual = attribute === "target" ? document.querySelector("base[target]")?.getAttribute("target") : null;
  if (!opensTab(own ?? usual ?? "")) return;
  Element.prototype.setAttribute.call(element, attribute, "_self");
  setTimeout(() => (own === null ? element.removeAttribute(attribute) : element.setAttribute(attribute, own)));
}

/** With no address and no method, a form is there for a script to send. */
const isBare = (form: HTMLFormElement, submitter: Element | null): boolean =>
  !settingOf(form, submitter, "action") && !settingOf(form, submitter, "method");

/** A session that only listens follows no action: it lets the page go where it likes, and answers no dialog with yes. */
export function startSession(kind: "fill" | "press" | "listen"): Session {
  const isPress = kind !== "fill";
  const pending = new Set<object>();
  const undo: (() => void)[] = [];
  const { port1, port2 } = new MessageChannel();
  const turns: (() => void)[] = [];
  port1.onmessage = () => turns.shift()?.();
  let [changed, wake, closing] = [false, (): void => undefined, setTimeout(() => undefined)];
  const appeared = new Set<Element>();
  /** What each form last put together to send, which the page's own handlers may still add to, and those that posted. */
  const [entries, posted] = [new Map<unknown, FormData>(), [] as HTMLFormElement[]];

  function on<Kind extends Event>(
    target: EventTarget,
    type: string,
    listener: (event: Kind) => void,
    capture = true,
  ): void {
    const handle = listener as EventListener;
    target.addEventListener(type, handle, capture);
    undo.push(() => target.removeEventListener(type, handle, capture));
  }
  function stop(event: Event): void {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  function leave(): void {
    session.leaving = true;
    wake();
  }
  function onSubmit(event: SubmitEvent): void {
    const [form, { submitter }] = [event.target as HTMLFormElement, event];
    if (!event.isTrusted) return;
    if (!session.mayGo(form, submitter)) {
      stop(event);
      return;
    }
    session.submitted ||= form === session.own?.form;
    // Looked at again after the page's own handlers, which may redirect or cancel it.
    const again = ({ currentTarget }: Event): void => {
      if (event.defaultPrevented) return;
      const isEarly = currentTarget === window && session.consent.leeway === "awaitsScript" && isBare(form, submitter);
      if (isEarly && pending.size === 0 && document.querySelector("script[src],script[type=module]"))
        session.stopped ??= "submit";
      if (session.stopped || !session.mayGo(form, submitter)) event.preventDefault();
    };
    form.addEventListener("submit", again, { once: true });
    window.addEventListener("submit", again, { once: true });
    retarget(form, "target");
    retarget(submitter, "formtarget");
    Promise.resolve()
      .then(() => session.turn())
      .then(() => event.defaultPrevented || session.went(form, submitter));
  }

  const session: Session = {
    activity: noActivity(),
    isPress,
    onlyListens: kind === "listen",
    isDispatching: false,
    isTyping: false,
    isOver: false,
    longestTimer: isPress ? 2600 : 900,
    consent: {},
    fetching: 0,
    cause: undefined,
    submitted: false,
    leaving: false,
    gone: false,
    begin() {
      const work = {};
      pending.add(work);
      return () => {
        pending.delete(work);
        wake();
      };
    },
    turn: () =>
      new Promise((resolve) => {
        turns.push(resolve);
        session.isOver ? resolve() : port2.postMessage(0);
      }),
    async lapse(count) {
      const { cause } = session;
      for (let left = count; left > 0; left--) await session.turn();
      if (session.cause === cause) session.cause = undefined;
    },
    mayGo(form, submitter) {
      const hasShifted = form === session.own?.form && actionOf(form, submitter) !== session.own.action;
      // A link that is held may lead to a page, also by a form that gets one. It may not post.
      const [{ request, leeway }, isPost] = [session.consent, posts(form, submitter)];
      const isFree =
        (session.isPress && !(request?.hold && isPost)) || leeway === "posts" || (leeway === "reloads" && !isPost);
      const refusal = !isFree ? "submit" : hasShifted ? "destination" : undefined;
      session.stopped ??= refusal;
      return refusal === undefined;
    },
    went(form, submitter) {
      session.submitted ||= form === session.own?.form;
      const [method, target] = [settingOf(form, submitter, "method"), settingOf(form, submitter, "target")];
      if (posts(form, submitter)) {
        session.activity.posts.push(actionOf(form, submitter));
        posted.push(form);
      }
      if (
        method !== "dialog" &&
        (!target || /^_self$/.test(target) || opensTab(target)) &&
        /^https?:/.test(actionOf(form, submitter))
      )
        leave();
    },
    guard: (root) => on(root, "submit", onSubmit),
    until: (ms, isEnough) =>
      new Promise((resolve) => {
        clearTimeout(closing);
        const finish = (): void => {
          cancel();
          [wake, changed] = [() => undefined, false];
          closing = setTimeout(session.end, AFTERMATH_MS);
          resolve();
        };
        const cancel = after(ms, finish);
        wake = () => (session.gone || isEnough(changed) ? finish() : undefined);
        wake();
      }),
    isBusy: () => pending.size > 0 || (session.leaving && !session.gone),
    drain() {
      session.activity.bodies.push(...posted.splice(0).flatMap((form) => textOf(entries.get(form))));
      const activity = { ...session.activity, busy: session.isBusy(), fetching: session.fetching > 0 };
      session.activity = noActivity();
      return activity;
    },
    end() {
      session.isOver = true;
      clearTimeout(closing);
      for (const step of undo.splice(0)) step();
    },
  };

  /** A toast may be gone again before the page is next read. */
  const observer = new MutationObserver((records) => {
    changed = true;
    for (const { addedNodes } of isPress ? records.slice(0, 20) : []) {
      const added = addedNodes[0] as HTMLElement | undefined;
      const isNotice =
        added?.nodeType === 1 && appeared.size < 20 && !appeared.has(added) && (added.textContent?.length ?? 0) < 300;
      if (isNotice && appeared.add(added) && boxOf(added))
        session.activity.added.push(tidy(added.innerText, NOTICE_CHARS).toWellFormed());
    }
    wake();
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  undo.push(() => observer.disconnect(), hook(session));
  session.guard(window);
  on<FormDataEvent>(window, "formdata", ({ target, formData }) => entries.set(target, formData));
  on(window, "invalid", ({ target }) => {
    const field = target as HTMLInputElement;
    if (session.isDispatching && isPress)
      session.activity.invalid.push(
        `${tidy(field.labels?.[0]?.textContent).replace(/\s*:$/, "") || field.name}: ${field.validationMessage}`.toWellFormed(),
      );
  });
  on(window, "click", (event) => {
    const link = event.isTrusted
      ? undefined
      : event.composedPath().find((node): node is Element => (node as Element).localName === "a");
    if (!link || (link.getAttribute("href") ?? "#").startsWith("#")) return;
    if (isPress) return retarget(link, "target");
    if (!session.isDispatching || !link.contains(document.activeElement)) session.stopped ??= "submit";
    event.preventDefault();
  });
  // The page's own handlers run after this one.
  on(window, "load", () => session.turn().then(() => wake()));
  on(window, "beforeunload", leave);
  on(window, "pagehide", () => {
    session.gone = true;
    leave();
    session.end();
  });
  return session;
}
