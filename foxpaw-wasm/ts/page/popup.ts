// Windows that a page opens. Only a person's click may open one, so a frame or this tab takes its place.

const STYLE = "position:fixed;inset:5%;width:90%;height:90%;z-index:2147483646;background:#fff;border:1px solid";

declare function exportFunction<Func>(func: Func, scope: Window): Func;
declare function cloneInto(value: object, scope: Window, how: { cloneFunctions: true }): object;

/** For a pop-up that hands a value back. Gives the frame's window, whose `opener` is this one and whose `close()` removes it. `loaded` is called once. */
export function openInFrame(url: string, loaded: () => void): Window | null {
  const frame = document.createElement("iframe");
  frame.name = `popup-${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  frame.style.cssText = STYLE;
  document.body.append(frame);
  frame.addEventListener("load", () => {
    const own = frame.contentDocument && (frame.contentWindow as (Window & { wrappedJSObject: Window }) | null);
    if (own?.location.href === "about:blank") return;
    if (own) own.wrappedJSObject.close = exportFunction(() => frame.remove(), own);
    loaded();
  });
  // Opening an address in a named frame sets that frame's `opener`.
  return window.open(url, frame.name);
}

/** For a page that opens an empty window first, and tells it where to go later: that address is loaded in this tab. */
export function standInWindow(): object {
  const go = (url: unknown): void => {
    const target = URL.parse(String(url), document.baseURI);
    if (target && /^https?:$/.test(target.protocol)) location.assign(target.href);
  };
  const nothing = (): void => undefined;
  const made = (methods: object): object => cloneInto(methods, window, { cloneFunctions: true });
  const [own, place] = [
    made({ closed: false, focus: nothing, blur: nothing, close: nothing }),
    made({ assign: go, replace: go }),
  ];
  const leadsOn = (owner: object, name: string, value: unknown): unknown =>
    Object.defineProperty((owner as { wrappedJSObject: object }).wrappedJSObject, name, {
      get: exportFunction(() => value, window),
      set: exportFunction(go, window),
    });
  leadsOn(place, "href", "about:blank");
  leadsOn(own, "location", place);
  return own;
}
