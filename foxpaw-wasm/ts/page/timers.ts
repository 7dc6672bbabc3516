// Timers that keep time in a background tab, where Firefox runs its own only once a second.
//
// The extension's own page is not slowed, so it is asked to ring (`../alarms.ts`). Each timer is also set as an ordinary
// one, and the first to come counts.

type Callable = (this: unknown, ...args: unknown[]) => unknown;

declare function exportFunction(func: Callable, scope: Window): Callable;

/** The page's own timers are hurried for this long after a call. */
const LEASE_MS = 5000;
/** A longer interval loses little, and its ordinary ticks would double ours. */
const SHORT_INTERVAL_MS = 500;

const queue: { due: number; work: () => void }[] = [];
/** When the extension has been asked to ring. */
let [alarm, leaseEnd, isHurrying] = [Number.POSITIVE_INFINITY, 0, false];
let listener: ((ms: number | undefined) => void) | undefined;

function setAlarm(): void {
  const due = queue[0]?.due ?? alarm;
  if (due >= alarm || !listener) return;
  alarm = due;
  listener(due - performance.now());
  listener = undefined;
}

/** How soon to ring, once a timer needs that. `undefined` if the tab is in front, or no run is under way. */
export function nextAlarm(): Promise<number | undefined> {
  if (!document.hidden || performance.now() > leaseEnd) return Promise.resolve(undefined);
  const { promise, resolve } = Promise.withResolvers<number | undefined>();
  listener?.(undefined);
  listener = resolve;
  setTimeout(() => {
    if (listener === resolve) listener = undefined;
    resolve(undefined);
  }, LEASE_MS);
  setAlarm();
  return promise;
}

/** Runs the timers that are due, each in a task of its own. */
export async function ring(): Promise<void> {
  const [{ port1, port2 }, now] = [new MessageChannel(), performance.now()];
  // A timer that sets another must not keep this going.
  let count = queue.length;
  while (queue[0] && queue[0].due <= now && count-- > 0) {
    queue.shift()?.work();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
  }
  port1.close();
  alarm = Number.POSITIVE_INFINITY;
  setAlarm();
}

/** Gives the function that takes it off the queue. */
function enqueue(ms: number, work: () => void): () => void {
  const timer = { due: performance.now() + Math.max(ms, 0), work };
  queue.splice(queue.findLastIndex(({ due }) => due <= timer.due) + 1, 0, timer);
  setAlarm();
  return () => void (queue.includes(timer) && queue.splice(queue.indexOf(timer), 1));
}

/** Like `setTimeout`, but gives the function that cancels it. */
export function after(ms: number, work: () => void): () => void {
  function cancel(): void {
    clearTimeout(id);
    drop?.();
  }
  function fire(): void {
    cancel();
    work();
  }
  const [id, drop] = [setTimeout(fire, ms), document.hidden ? enqueue(ms, fire) : undefined];
  return cancel;
}

export const pause = (ms: number): Promise<void> => new Promise((resolve) => after(ms, resolve));

/** Has the page's own timers keep time too, for a while. */
export function hurryPage(): void {
  leaseEnd = performance.now() + LEASE_MS;
  if (isHurrying || !document.hidden) return;
  isHurrying = true;
  const page = (window as unknown as { wrappedJSObject: Record<string, Callable> }).wrappedJSObject;
  const drops = new Map<unknown, () => void>();
  const isWanted = (): boolean => document.hidden && performance.now() < leaseEnd;
  const forget = (id: unknown): void => {
    drops.get(id)?.();
    drops.delete(id);
  };
  for (const kind of ["Timeout", "Interval"]) {
    const [set, clear] = [page[`set${kind}`], page[`clear${kind}`]] as [Callable, Callable];
    const start: Callable = (...args) => {
      const [callback, given, ...rest] = args;
      const [ms, repeats] = [Number(given) || 0, kind === "Interval"];
      if (!isWanted() || typeof callback !== "function" || ms >= (repeats ? SHORT_INTERVAL_MS : LEASE_MS))
        return Reflect.apply(set, page, args);
      const run = (): void => {
        if (!repeats) forget(id);
        try {
          Reflect.apply(callback, page, rest);
        } catch (error) {
          reportError(error);
        }
      };
      const tick = (): void => {
        drops.delete(id);
        if (!isWanted()) return;
        if (repeats) drops.set(id, enqueue(Math.max(ms, 4), tick));
        else Reflect.apply(clear, page, [id]);
        run();
      };
      const id = Reflect.apply(set, page, [exportFunction(run, window), given]);
      drops.set(id, enqueue(ms, tick));
      return id;
    };
    const stop: Callable = (id) => {
      forget(id);
      return Reflect.apply(clear, page, [id]);
    };
    Reflect.set(page, `set${kind}`, exportFunction(start, window));
    Reflect.set(page, `clear${kind}`, exportFunction(stop, window));
  }
}
