// Bundled into each npm package: starts its embedded wasm on first use, synchronously.

interface Bindings {
  initSync(options: { module: WebAssembly.Module }): unknown;
}

function compile(base64: string): WebAssembly.Module {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    throw new Error(
      "WebAssembly is blocked: add 'wasm-unsafe-eval' to script-src in the manifest's content_security_policy",
      { cause },
    );
  }
}

export function embedded<Module extends Bindings>(bindings: Module, base64: string): () => Module {
  let started = false;
  return () => {
    if (!started) bindings.initSync({ module: compile(base64) });
    started = true;
    return bindings;
  };
}
