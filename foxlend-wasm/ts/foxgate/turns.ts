// A gate's operations take turns. A hook that awaits a call to its own gate would wait for ever, and JavaScript
// cannot tell that call from anyone else's. So a call made while a hook runs waits its turn for a moment, and then
// goes ahead inside the hook; the gate decides afresh once the hook returns.

const PATIENCE_MS = 250;

interface RunningHook {
  inner: Turns;
  overtaken: boolean;
}

export class Turns {
  #last: Promise<unknown> = Promise.resolve();
  #hook: RunningHook | undefined;
  #nested: Turns | undefined;

  take<T>(job: () => Promise<T>): Promise<T> {
    const nested = this.#nested;
    if (nested !== undefined && nested.#hook !== undefined) return nested.take(job);
    return new Promise<T>((resolve) => {
      let run: Promise<T> | undefined;
      const start = (how: () => Promise<T>): Promise<unknown> => {
        clearTimeout(timer);
        run ??= how();
        resolve(run);
        return run.catch(() => undefined);
      };
      const hook = this.#hook;
      const overtake = (): void => {
        if (!hook || this.#hook !== hook) return;
        hook.overtaken = true;
        this.#nested = hook.inner;
        start(() => hook.inner.take(job));
      };
      const timer = hook && setTimeout(overtake, PATIENCE_MS);
      this.#last = this.#last.then(() => start(job));
    });
  }

  /** Runs the hook of the operation whose turn it is, and says whether others ran meanwhile. */
  async during(hook: () => unknown): Promise<boolean> {
    if (this.#nested) return this.#nested.during(hook);
    const running: RunningHook = { inner: new Turns(), overtaken: false };
    this.#hook = running;
    try {
      await hook();
    } finally {
      this.#hook = undefined;
      await running.inner.#last;
      this.#nested = undefined;
    }
    return running.overtaken;
  }
}
