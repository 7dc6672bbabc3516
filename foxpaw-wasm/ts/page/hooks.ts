// For the length of an action, notices the requests, timers and dialogs that it starts. A content script cannot
// see those otherwise, and `confirm()` would freeze it. The page can get round these hooks, so nothing that they
// report ever verifies a run.

import type { Session } from "./session.ts";
import { NOTICE_CHARS } from "./tree.ts";

type Callable = (this: unknown, ...args: unknown[]) => unknown;
type PageObject = Record<string, Callable>;

declare function exportFunction(func: Callable, scope: Window): Callable;
/** Gives the browser's own view of a page's object again, whose methods may be handed our functions. */
declare function XPCNativeWrapper<Value>(value: Value): Value;

/** A chain of timers longer than this is a page's own loop. */
const GENERATIONS = 6;

const withoutQuery = (url: string): string => (URL.parse(url, document.baseURI)?.href ?? "").split(/[?#]/)[0] ?? "";

/** Replaces page functions, and gives the function that puts them back. */
export function hook(session: Session): () => void {
  const page = (
    window as unknown as {
      wrappedJSObject: PageObject &
        Record<"XMLHttpRequest" | "HTMLFormElement" | "Response", { prototype: PageObject }>;
    }
  ).wrappedJSObject;
  const undo: (() => void)[] = [];
  const timers = new Map<unknown, () => void>();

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

  function request(): (url: string, status: number, failed: boolean) => void {
    const end = work();
    return (url, status, failed) => {
      session.activity.requests.push({ url: withoutQuery(url), status, failed });
      end();
    };
  }
  const isCaused = (): boolean => session.cause !== undefined && session.cause.generation <= GENERATIONS;

  wrap(page, "fetch", (proceed, [resource, init]) => {
    const method = (init as RequestInit | undefined)?.method ?? (resource as Request | undefined)?.method ?? "GET";
    const answer = proceed() as Promise<Response>;
    if (isCaused() || (session.isPress && !/^get$/i.test(method))) {
      const [end, url] = [request(), (resource as Request | undefined)?.url ?? String(resource)];
      XPCNativeWrapper(answer).then(
        (response) => end(url, response.status, false),
        (error) => end(url, 0, error?.name !== "AbortError"),
      );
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
  wrap(page.XMLHttpRequest.prototype, "send", (proceed, [body], self) => {
    if (isCaused() || (session.isPress && body)) {
      const [end, xhr] = [request(), self as XMLHttpRequest];
      for (const type of ["load", "error", "timeout", "abort"]) {
        xhr.addEventListener(type, () => end(xhr.responseURL, xhr.status, type === "error" || type === "timeout"), {
          once: true,
        });
      }
    }
    return proceed();
  });
  wrap(page, "setTimeout", (proceed, [, given]) => {
    const [delay, cause] = [Number(given) || 0, session.cause];
    // A timer that sets another of the same length is a clock.
    if (!cause || !isCaused() || delay > session.longestTimer || (delay === cause.delay && delay > 0)) return proceed();
    const done = session.begin();
    const before = setTimeout(() => {
      session.cause = { generation: cause.generation + 1, delay };
    }, delay);
    const id = proceed();
    const after = setTimeout(() => session.lapse(2).then(done), delay);
    timers.set(id, () => {
      clearTimeout(before);
      clearTimeout(after);
      done();
    });
    return id;
  });
  wrap(page, "clearTimeout", (proceed, [id]) => {
    timers.get(id)?.();
    return proceed();
  });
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
  wrap(page, "confirm", () => session.confirms);
  wrap(page, "prompt", () => null);
  // A script's click may not open a tab, so the page opens in this one.
  wrap(page, "open", (_, [url]) => {
    const target = url && session.isPress ? URL.parse(String(url), document.baseURI) : null;
    if (target && /^https?:$/.test(target.protocol)) location.assign(target.href);
    return null;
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
