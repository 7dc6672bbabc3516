// Reads one of the packages' wasm modules from the add-on's own files, where a reviewer can see it for what it is.
// The lender must listen from its page's first turn, so this cannot wait for a `fetch`.

const compiled = new Map<string, WebAssembly.Module>();

/** Compiles a module that will soon be needed. If that is not done in time, the file is read as usual. */
export function compileAhead(name: string): void {
  WebAssembly.compileStreaming(fetch(browser.runtime.getURL(name))).then((module) => compiled.set(name, module));
}

export function wasmFile(name: string): Uint8Array<ArrayBuffer> | WebAssembly.Module {
  const module = compiled.get(name);
  if (module) return module;
  const request = new XMLHttpRequest();
  request.open("GET", browser.runtime.getURL(name), false);
  // A request that blocks may give only text. This encoding has each byte as the low half of one character.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  const text = request.responseText;
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
