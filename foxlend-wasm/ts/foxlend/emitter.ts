// The lender's own events.

/** Something to listen to. */
export interface Listenable<Payload> {
  addListener(listener: (payload: Payload) => void): void;
  removeListener(listener: (payload: Payload) => void): void;
}

/** An event, and the function that fires it. Delivery is synchronous and in subscription order. */
export function emitter<Payload>(): { event: Listenable<Payload>; emit(payload: Payload): void } {
  const listeners = new Set<(payload: Payload) => void>();
  return {
    event: Object.freeze<Listenable<Payload>>({
      addListener: (listener) => void listeners.add(listener),
      removeListener: (listener) => void listeners.delete(listener),
    }),
    emit(payload) {
      for (const listener of [...listeners]) {
        try {
          listener(payload);
        } catch {
          // Firefox lets a request through if the guard throws, so a listener's fault stops here.
        }
      }
    },
  };
}
