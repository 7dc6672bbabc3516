// For the length of an action, notices the requests, timers and dialogs that it starts. A content script cannot
// see those otherwise, and `confirm()` would freeze it. The page can get round these hooks, so nothing that they
// report ever verifies a run.

import { errorsIn, isJson, textOf } from "./body.ts";
import { openInFrame, standInWindow } from "./popup.ts";
import type { Answered } from "./protocol.ts";
import type { Session } from "./session.ts";
import { after } from "./timers.ts";
import { NOTICE_CHARS } from "./tree.ts";

type Callable = (this: unknown, ...args: unknown[]) => unknown;
type PageObject = Record<string, Callable>;

declare function exportFunction(func: Callable, scope: Window): Callable;
/** Gives the browser's own view of a page's object again, whose methods may be handed our functions. */
declare function XPCNativeWrapper<Value>(value: Value): Value;

/** A chain of timers longer than this is a page's own loop. */
const GENERATIONS = 6;

/** A timer that typing itself sets is a debounce, and is waited for longer than others. */
const DEBOUNCE_MS = 2000;

/** A request that the hooks have missed counts as a press's own if it starts this soon after. */
const UNHOOKED_MS = 500;

const QUESTION_CHARS = 2000;
/** Enough of a body to tell a query from a mutation, and a repeat from another request. */
const BODY_START_CHARS = 4000;

const mayWrite = (method: unknown): boolean => !/^(get|head|options)$/i.test(String(method));

const withoutQuery = (url: string): string => (URL.parse(url, document.baseURI)?.href ?? "").split(/[?#]/)[0] ?? "";

/** Replaces page functions, and gives the function that puts them back. */
export function hook(session: Session): () => void {
  const page = (
    window as unknown as {
      wrappedJSObject: PageObject &
        Record<"XMLHttpRequest" | "HTMLFormElement" | "Response" | "WebSocket", { prototype: PageObject }>;
    }
  ).wrappedJSObject;
  const undo: (() => void)[] = [];
  const timers = new Map<unknown, () => void>();

  /** The addresses of the requests that the hooks have seen. */
  const hooked = new Set<string>();
  // A page that has kept its own reference to `fetch` passes the hooks by, but its requests are still timed.
  const [began, timing] = [performance.now(), new PerformanceObserver((list) => noteTimed(list.getEntries()))];
  function noteTimed(entries: PerformanceEntryList): void {
    for (const { name, initiatorType, startTime, responseStatus } of entries as PerformanceResourceTiming[]) {
      const isOurs = initiatorType === "fetch" && startTime >= began && startTime < began + UNHOOKED_MS;
      if (isOurs && !hooked.has(withoutQuery(name)))
        session.activity.requests.push({ url: withoutQuery(name), status: responseStatus, failed: false });
    }
  }
  if (session.isPress && !session.onlyListens) timing.observe({ type: "resource" });
  undo.push(() => timing.disconnect());

  function wrap(
    owner: PageObject,
    name: string,
    around: (proceed: () => unknown, args: unknown[], self: unknown) => unknown,
  ): void {
    const original = owner[name];
    if (typeof original !== "function") return;
    const ours = exportFunction(function (...args) {
      const proceed = (): unknown => Reflect.apply(original, this, args);
      return session.isOver ? proceed() : around(proceed, args, this);
    }, window);
    if (Reflect.set(owner, name, ours)) {
      const installed = owner[name];
      undo.push(() => owner[name] === installed && Reflect.set(owner, name, original));
    }
  }

  /** Pending work. Whatever the page does as it ends is the action's doing too. */
  function work(): () => void {
    const [done, generation] = [session.begin(), session.cause?.generation ?? 0];
    return () => {
      session.cause = { generation: generation + 1 };
      session.lapse(4).then(done);
    };
  }

  /** A request that the page makes by itself. */
  function ownRequest(address: unknown): () => void {
    hooked.add(withoutQuery(String(address)));
    session.fetching++;
    return () => void session.fetching--;
  }

  function post(address: unknown, body: unknown): void {
    session.activity.posts.push(withoutQuery(String(address)));
    session.activity.bodies.push(...textOf(body));
  }

  function request(method: unknown, address: unknown, given: unknown): (facts: Omit<Answered, "url">) => void {
    const [end, url] = [work(), withoutQuery(String(address))];
    hooked.add(url);
    if (mayWrite(method)) post(address, given);
    const body = mayWrite(method) ? textOf(given).join().slice(0, BODY_START_CHARS).toWellFormed() : undefined;
    return ({ landed, ...facts }) => {
      const onward = landed && withoutQuery(landed);
      session.activity.requests.push({ url, body, ...facts, ...(onward && onward !== url && { landed: onward }) });
      end();
    };
  }
  const isCaused = (): boolean => session.cause !== undefined && session.cause.generation <= GENERATIONS;

  wrap(page, "fetch", (proceed, [resource, init]) => {
    const method = (init as RequestInit | undefined)?.method ?? (resource as Request | undefined)?.method ?? "GET";
    const answer = proceed() as Promise<Response>;
    if (isCaused() || (session.isPress && !session.onlyListens && mayWrite(method))) {
      const url = (resource as Request | undefined)?.url ?? String(resource);
      const end = request(method, url, (init as RequestInit | undefined)?.body);
      XPCNativeWrapper(answer).then(
        async (response) => {
          const isRead = mayWrite(method) && isJson(response.headers.get("content-type"));
          const text = isRead
            ? await response
                .clone()
                .text()
                .catch(() => "")
            : "";
          end({ status: response.status, failed: false, landed: response.url, answer: errorsIn(text) });
        },
        (error) => end({ status: 0, failed: error?.name !== "AbortError" }),
      );
    } else {
      const end = ownRequest((resource as Request | undefined)?.url ?? resource);
      XPCNativeWrapper(answer).then(end, end);
    }
    return answer;
  });
  // The page reads a response's body next, and acts only once that has come.
  for (const reader of ["json", "text", "blob", "arrayBuffer", "formData"]) {
    wrap(page.Response.prototype, reader, (proceed) => {
      const body = proceed() as Promise<unknown>;
      const end = isCaused() ? work() : undefined;
      if (end) XPCNativeWrapper(body).then(end, end);
      return body;
    });
  }
  const opened = new WeakMap<object, unknown[]>();
  wrap(page.XMLHttpRequest.prototype, "open", (proceed, [method, url], self) => {
    opened.set(self as object, [method, url]);
    return proceed();
  });
  wrap(page.XMLHttpRequest.prototype, "send", (proceed, [body], self) => {
    const xhr = self as XMLHttpRequest;
    const [method, url] = opened.get(xhr) ?? [body ? "POST" : "GET", ""];
    if (!isCaused() && !(session.isPress && !session.onlyListens && mayWrite(method))) {
      xhr.addEventListener("loadend", ownRequest(url), { once: true });
    } else {
      const end = request(method, url, body);
      for (const type of ["load", "error", "timeout", "abort"]) {
        const hear = (): void => {
          const isRead = mayWrite(method) && isJson(xhr.getResponseHeader("content-type"));
          const text = !isRead ? "" : typeof xhr.response === "string" ? xhr.response : JSON.stringify(xhr.response);
          const failed = type === "error" || type === "timeout";
          end({ status: xhr.status, failed, landed: xhr.responseURL, answer: errorsIn(text) });
        };
        xhr.addEventListener(type, hear, { once: true });
      }
    }
    return proceed();
  });
  wrap(page.WebSocket.prototype, "send", (proceed, [body], socket) => {
    if (isCaused()) post((socket as WebSocket).url, body);
    return proceed();
  });
  /** An interval counts as work up to its first tick. */
  function timed(proceed: () => unknown, [, given]: unknown[]): unknown {
    const [delay, cause] = [Number(given) || 0, session.cause];
    const longest = Math.max(session.longestTimer, session.isTyping ? DEBOUNCE_MS : 0);
    // A timer that sets another of the same length is a clock.
    if (!cause || !isCaused() || delay > longest || (delay === cause.delay && delay > 0)) return proceed();
    const done = session.begin();
    const enter = after(delay, () => {
      session.cause = { generation: cause.generation + 1, delay };
    });
    const id = proceed();
    const leave = after(delay, () => session.lapse(2).then(done));
    timers.set(id, () => {
      for (const end of [enter, leave, done]) end();
    });
    return id;
  }
  for (const kind of ["Timeout", "Interval"]) {
    wrap(page, `set${kind}`, timed);
    wrap(page, `clear${kind}`, (proceed, [id]) => {
      timers.get(id)?.();
      return proceed();
    });
  }
  wrap(page, "requestAnimationFrame", (proceed, [callback]) => {
    if (!isCaused() || !(session.isDispatching || document.hidden)) return proceed();
    const [done, generation] = [session.begin(), (session.cause?.generation ?? 0) + 1];
    const enter = (): void => {
      session.cause = { generation };
      session.lapse(2).then(done);
    };
    if (!document.hidden) {
      requestAnimationFrame(enter);
      return proceed();
    }
    // A background tab draws no frames, so a widget that waits for one would never open.
    let isCancelled = false;
    const id = -1 - timers.size;
    timers.set(id, () => {
      isCancelled = true;
    });
    session.turn().then(() => {
      enter();
      if (!isCancelled) (callback as Callable)(performance.now());
    });
    return id;
  });
  wrap(page, "cancelAnimationFrame", (proceed, [id]) => (Number(id) < 0 ? timers.get(id)?.() : proceed()));
  wrap(page, "alert", (_, [text]) => void session.activity.alerts.push(String(text ?? "").slice(0, NOTICE_CHARS)));
  wrap(page, "confirm", (_, [given]) => {
    const text = String(given ?? "")
      .slice(0, QUESTION_CHARS)
      .toWellFormed();
    const answered = session.consent.agreed?.includes(text) === true;
    session.activity.questions.push({ text, prompts: false, answered });
    return answered;
  });
  wrap(page, "prompt", (_, [given]) => {
    const [text, { request }] = [
      String(given ?? "")
        .slice(0, QUESTION_CHARS)
        .toWellFormed(),
      session.consent,
    ];
    const answer = request?.op === "click" ? request.value : undefined;
    session.activity.questions.push({ text, prompts: true, answered: answer !== undefined });
    return answer ?? null;
  });
  // A script's click may not open a tab or a window, so the page opens in this tab.
  wrap(page, "open", (_, [url, , features]) => {
    if (!session.isPress && session.consent.leeway !== "opens") return null;
    if (!url || url === "about:blank") return standInWindow();
    const target = URL.parse(String(url), document.baseURI);
    if (!target || !/^https?:$/.test(target.protocol)) return null;
    if (target.origin === location.origin && /popup|width|height/.test(String(features ?? "")))
      return openInFrame(target.href, session.begin());
    location.assign(target.href);
    return standInWindow();
  });
  wrap(page.HTMLFormElement.prototype, "submit", (proceed, _, form) => {
    if (session.mayGo(form as HTMLFormElement, null)) {
      session.went(form as HTMLFormElement, null);
      proceed();
    }
  });
  return () => {
    for (const restore of undo) restore();
  };
}
