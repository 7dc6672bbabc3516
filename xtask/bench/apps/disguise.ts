// A proxy that shows one application with other markup: other ids, classes and field names, more wrappers, and its
// columns and rows in another order. A name that the application's own scripts or styles use is kept, so that it works.

import { once } from "node:events";
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Disguise {
  /** Firefox's settings for going through it. */
  prefs: Record<string, unknown>;
  /** While it is off it only learns which names are in use. */
  isOn: boolean;
  close(): void;
}

/** Runs in the page. It counts its changes in `sessionStorage.disguised`. */
function disguisePage(inUse: string[]): void {
  const [kept, seen] = [new Set(inUse), new WeakSet<Element>()];
  const count = (): void => sessionStorage.setItem("disguised", String(Number(sessionStorage.disguised ?? 0) + 1));
  const coded = (text: string): string => `zq${new TextEncoder().encode(text).toHex()}qz`;
  const other = (name: string): string => (!name || kept.has(name) || name.startsWith("zq") ? name : coded(name));
  const pointers = ["id", "for", "form", "list", "aria-labelledby", "aria-describedby", "aria-controls", "class"];
  function rename(element: Element, attribute: string): void {
    const was = element.getAttribute(attribute);
    const now = was?.split(" ").map(other).join(" ");
    if (!now || now === was) return;
    element.setAttribute(attribute, now);
    count();
  }
  function reorder(row: HTMLTableRowElement): void {
    if (row.closest("table")?.querySelector("thead") && row.cells.length > 2)
      row.append(...[...row.cells].slice(1).reverse());
    if (row.parentElement?.localName === "tbody") row.parentElement.prepend(row);
    count();
  }
  // What a script has drawn, it may draw again, so that keeps its parents and its field names.
  function disguise(isServed: boolean): void {
    for (const element of [...document.body.querySelectorAll("*")].filter((own) => !seen.has(own))) {
      seen.add(element);
      for (const attribute of pointers) rename(element, attribute);
      if (element instanceof HTMLTableRowElement) reorder(element);
      if (!isServed) continue;
      if (element.matches("input, select, textarea, button")) rename(element, "name");
      if (!element.matches("form, table, fieldset, input[type=text]:not([class*=Date]), h1, h2")) continue;
      const wrapper = Object.assign(document.createElement("span"), { style: "display: contents" });
      element.replaceWith(wrapper);
      wrapper.append(element);
    }
  }
  document.addEventListener(
    "readystatechange",
    () => {
      disguise(true);
      new MutationObserver(() => disguise(false)).observe(document.body, { childList: true, subtree: true });
    },
    { once: true },
  );
}

const plain = (text: string): string =>
  text.replace(/zq([0-9a-f]+)qz/g, (_, hex: string) => Buffer.from(hex, "hex").toString("latin1"));

/** It passes on nothing but requests for `base`. */
export async function startDisguise(base: string): Promise<Disguise> {
  const inUse = new Set<string>();
  function learn(source: string): void {
    for (const [, name = ""] of source.matchAll(/\.((?:[\w-]*\\.)+[\w-]*)/g)) inUse.add(name.replaceAll("\\", ""));
    for (const [, name = ""] of source.matchAll(/[#."'`= ]([\w-]+)(?=["'`\].#:,{)> ]|\[)/g)) inUse.add(name);
    for (const [, name = ""] of source.matchAll(/["'`]([^\s"'`]{1,60})["'`]/g))
      inUse.add(name).add(name.replaceAll("\\", ""));
  }

  async function pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!request.url?.startsWith(`${base}/`)) return void response.writeHead(403).end();
    const body = Buffer.from(plain((await buffer(request)).toString("latin1")), "latin1");
    const headers = { ...request.headers, "accept-encoding": "identity", "content-length": body.length };
    const [answer] = (await once(
      forward(plain(request.url), { method: request.method, headers }).end(body),
      "response",
    )) as [IncomingMessage];
    const { "content-length": _, "transfer-encoding": __, "content-security-policy": ___, ...rest } = answer.headers;
    const type = rest["content-type"] ?? "";
    response.writeHead(
      answer.statusCode ?? 502,
      type.includes("html") ? { ...rest, "cache-control": "no-store" } : rest,
    );
    if (!/html|css|javascript/.test(type)) return void answer.on("error", () => response.destroy()).pipe(response);
    const text = (await buffer(answer)).toString();
    learn(
      type.includes("html") ? [...text.matchAll(/<(script|style)[\s\S]*?<\/\1>/g)].map(([all]) => all).join() : text,
    );
    const script = (): string =>
      `<script>(${disguisePage})(${JSON.stringify([...inUse]).replaceAll("<", "\\u003c")})</script></head>`;
    response.end(disguise.isOn && type.includes("html") ? text.replace("</head>", script) : text);
  }

  const server = createServer((request, response) => pass(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const disguise: Disguise = {
    isOn: false,
    prefs: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": (server.address() as AddressInfo).port,
      "network.proxy.allow_hijacking_localhost": true,
    },
    close: () => server.close().closeAllConnections(),
  };
  return disguise;
}
