// A pop-up window that hands a value back. Only a person's click may open a window, so it opens in a frame instead.

const STYLE = "position:fixed;inset:5%;width:90%;height:90%;z-index:2147483646;background:#fff;border:1px solid";

declare function exportFunction(func: () => void, scope: Window): () => void;

/** Gives the frame's window, whose `opener` is this one and whose `close()` removes it. `loaded` is called once. */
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
