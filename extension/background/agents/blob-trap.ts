// Runs in a tab's frames, and takes the files that a page's script hands to the browser to save.

/** A file that the page has made, or the address of one. */
export interface Offer {
  name: string;
  href: string;
  type?: string;
  base64?: string;
  size?: number;
  /** It was only given an address, as for `window.open`, and no link to it was clicked. */
  isLoose?: boolean;
}

type Callable = (this: unknown, ...args: unknown[]) => unknown;
declare function exportFunction(func: Callable, scope: Window): Callable;

/** Sets the trap, gives what it holds so far, or takes it away. It is sent to the page as text, so it stands alone. */
export function blobTrap(order: "set" | "look" | "end", mostBytes: number): Promise<Offer[]> {
  interface Trap {
    offers: Promise<Offer>[];
    undo: (() => unknown)[];
  }
  const world = globalThis as { blobTrap?: Trap };
  if (order === "look") return Promise.all(world.blobTrap?.offers.splice(0) ?? []);
  for (const step of world.blobTrap?.undo ?? []) step();
  world.blobTrap = order === "set" ? { offers: [], undo: [] } : undefined;
  const [trap, blobs] = [world.blobTrap, new Map<string, Blob>()];
  if (!trap) return Promise.resolve([]);

  async function read(offer: Offer): Promise<Offer> {
    const blob = blobs.get(offer.href) ?? (await (await fetch(offer.href)).blob());
    const reader = new FileReader();
    if (blob.size > mostBytes) return { ...offer, size: blob.size };
    await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(blob));
    return { ...offer, type: blob.type, size: blob.size, base64: String(reader.result).replace(/^.*,/, "") };
  }
  function catches(link: unknown): boolean {
    if (!(link instanceof HTMLAnchorElement)) return false;
    const [offer, isMade] = [{ name: link.download, href: link.href }, /^(blob|data):/.test(link.href)];
    if (!isMade && !link.hasAttribute("download")) return false;
    trap?.offers.push(isMade ? read(offer).catch(() => offer) : Promise.resolve(offer));
    return true;
  }
  function wrap(
    owner: unknown,
    name: string,
    around: (proceed: () => unknown, self: unknown, first: unknown) => unknown,
  ) {
    const [target, original] = [owner as object, Reflect.get(owner as object, name) as Callable];
    const isOwn = Object.hasOwn(target, name);
    const ours = exportFunction(function (...args) {
      return around(() => Reflect.apply(original, this, args), this, args[0]);
    }, window);
    Reflect.set(target, name, ours);
    trap?.undo.push(() => (isOwn ? Reflect.set(target, name, original) : Reflect.deleteProperty(target, name)));
  }

  const page = (window as unknown as { wrappedJSObject: typeof globalThis }).wrappedJSObject;
  // A page revokes the address as soon as it has clicked it, so the blob itself is kept.
  wrap(page.URL, "createObjectURL", (proceed, _, blob) => {
    const href = String(proceed());
    if (!(blob instanceof Blob)) return href;
    blobs.set(href, blob);
    if (/pdf|csv|zip|sheet|excel/.test(blob.type)) trap.offers.push(read({ name: "", href, isLoose: true }));
    return href;
  });
  // A link that is in no document sends its click to nobody.
  wrap(page.HTMLAnchorElement.prototype, "click", (proceed, link) =>
    !(link as Node).isConnected && catches(link) ? undefined : proceed(),
  );
  wrap(page.HTMLAnchorElement.prototype, "dispatchEvent", (proceed, link, event) =>
    (event as Event | undefined)?.type === "click" && !(link as Node).isConnected && catches(link) ? false : proceed(),
  );
  // The page's own handlers may give the link its address, so it is looked at after them.
  const onClick = (event: Event): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const last = (own: Event): unknown =>
      own === event && !own.defaultPrevented && catches(link) && own.preventDefault();
    link?.addEventListener("click", last, { once: true });
  };
  addEventListener("click", onClick, true);
  trap.undo.push(() => removeEventListener("click", onClick, true));
  return Promise.resolve([]);
}
