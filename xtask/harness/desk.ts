// Firefox as a person has it: a built extension, the native host installed in a home folder of its own, and the
// sidebar in a window 300 px wide, worked with real clicks and keys.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { AxeResults } from "axe-core";
import type { ElementHandle, Page } from "puppeteer-core";
import type { Edition } from "../../extension/manifest.ts";
import { type Firefox, type LaunchOptions, launch, scratch, until, withDeadProxy } from "../scripts/firefox.ts";
import { deadPort } from "../sites/server.ts";
import { type Hands, handsOn } from "./hands.ts";

export const FOXPAW: string = process.env.FOXPAW ?? "foxpaw";

export interface Desk extends Firefox {
  home: string;
  /** The folder that the extension was loaded from. */
  extension: string;
  hands: Hands;
  /** The user's own tab. */
  tab: Page;
  /** Waits for the sidebar to show this, and gives all that it shows. */
  sees(pattern: RegExp, ms?: number): Promise<string>;
  /** Clicks the enabled button, tab, summary or tick box of this name. */
  click(name: string): Promise<void>;
  /** Clicks the Run view's own Run button. */
  run(): Promise<void>;
  /** The control with this label. */
  field(label: string): Promise<ElementHandle<HTMLInputElement>>;
  type(label: string, text: string): Promise<void>;
  choose(label: string, value: string): Promise<void>;
  pickFile(label: string, name: string, content: string | Uint8Array): Promise<void>;
  /** What axe finds wrong, and whether anything is wider than the sidebar. */
  flaws(): Promise<string[]>;
  /** A PNG of the sidebar. */
  picture(): Promise<Buffer>;
  /** Closes the sidebar, and opens it again. */
  reopenSidebar(): Promise<void>;
}

export interface DeskOptions extends LaunchOptions {
  edition?: Edition;
  home?: string;
  dark?: boolean;
}

async function narrow(sidebar: Page): Promise<Page> {
  await sidebar.evaluate(async () => {
    const { id: tabId } = (await browser.tabs.getCurrent()) ?? {};
    await browser.windows.create({ tabId, type: "popup", width: 300, height: 760 });
    // A window may not be let become as narrow as a sidebar.
    document.documentElement.style.maxWidth = "300px";
  });
  return sidebar;
}

/** A label may go on after its name; a button's does only where the name ends in an ellipsis. */
function findNamed(selector: string, name: string): Element | undefined {
  const isNamed = ({ localName, ariaLabel, textContent }: HTMLElement): boolean => {
    const own = (ariaLabel ?? textContent).trim();
    const mayGoOn = localName !== "button" || name.endsWith("…");
    return own === name || (mayGoOn && own.startsWith(`${name.replace("…", "")} `));
  };
  return [...document.querySelectorAll<HTMLElement>(selector)].find(
    (element) => element.checkVisibility() && !element.matches(":disabled") && isNamed(element),
  );
}

type Aiming = { landing?: Promise<boolean> };

/** Runs in the page: gives a point of the element, and notes whether the next click lands on it. */
function aim(element: HTMLElement): { x: number; y: number } {
  element.scrollIntoView({ block: "center" });
  const done = new AbortController();
  (globalThis as Aiming).landing = new Promise<boolean>((resolve) => {
    const judge = (event: MouseEvent): void => {
      const isOnIt = event.composedPath().includes(element);
      if (!isOnIt) for (const stop of ["preventDefault", "stopPropagation"] as const) event[stop]();
      resolve(isOnIt);
    };
    addEventListener("click", judge, { capture: true, signal: done.signal });
    setTimeout(resolve, 3000, false);
  }).finally(() => done.abort());
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function startDesk({
  edition = "foxlend",
  home = scratch(),
  dark,
  ...options
}: DeskOptions = {}): Promise<Desk> {
  if (process.env.FOXPAW) execFileSync(FOXPAW, ["install"], { env: { HOME: home }, stdio: "ignore" });
  const extension = withDeadProxy(resolve("target/extension", edition), await deadPort());
  const firefox = await launch({
    ...options,
    extension,
    loopback: true,
    env: { HOME: home },
    prefs: { "ui.systemUsesDarkTheme": Number(dark ?? false), ...options.prefs },
  });
  const [[tab], hands] = [await firefox.browser.pages(), await handsOn(firefox)];
  await narrow(firefox.inside);
  await tab?.bringToFront();
  const named = async (selector: string, name: string): Promise<ElementHandle<HTMLElement>> =>
    (await until(`"${name}"`, async () =>
      (await desk.inside.evaluateHandle(findNamed, selector, name)).asElement(),
    )) as never;
  // biome-ignore lint/performance/useDomNodeTextContent: only what a person can see counts
  const text = (): Promise<string> => desk.inside.evaluate(() => document.body.innerText);

  /** The page may be drawn again between finding a thing and hitting it, so a click that lands elsewhere is stopped. */
  async function hit(selector: string, name: string): Promise<void> {
    await until(`a click on "${name}"`, async () => {
      const target = await named(selector, name);
      const { x, y } = await target.evaluate(aim);
      await hands.click(x, y);
      return desk.inside.evaluate(() => (globalThis as Aiming).landing);
    });
  }

  const desk: Desk = {
    ...firefox,
    hands,
    run: () => hit("[type=submit]", "Run"),
    home,
    extension,
    tab: tab as Page,
    sees: (pattern, ms) =>
      until("the text", async () => text().then((all) => (pattern.test(all) ? all : undefined)), ms).catch(async () => {
        throw new Error(`the sidebar does not show ${pattern}, but:\n${await text()}`);
      }),
    click: (name) => hit("button, summary, label", name),
    field: async (label) =>
      (await named("label", label)).evaluateHandle((own) => (own as HTMLLabelElement).control) as never,
    async type(label, words) {
      const field = await desk.field(label);
      await hit("label", label);
      await field.evaluate((own) => own.select());
      await hands.press(...words);
      await until("the typing", () => field.evaluate((own, words) => own.value === words, words));
    },
    choose: async (label, value) => void (await (await desk.field(label)).select(value)),
    async pickFile(label, name, content) {
      const give = (input: HTMLInputElement, name: string, base64: string): void => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
        input.files = transfer.files;
        input.dispatchEvent(new Event("change"));
      };
      await (await desk.field(label)).evaluate(give, name, Buffer.from(content).toString("base64"));
    },
    async flaws() {
      await desk.inside.evaluate(
        `globalThis.axe ?? (() => { ${readFileSync("node_modules/axe-core/axe.min.js", "utf8")} }).call(globalThis), 0`,
      );
      const { violations }: AxeResults = JSON.parse(
        (await desk.inside.evaluate("axe.run().then(JSON.stringify)")) as string,
      );
      const overflow = await desk.inside.evaluate(() => document.body.scrollWidth > 300);
      return [
        ...violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`),
        ...(overflow ? ["it scrolls sideways"] : []),
      ];
    },
    async picture() {
      const url = await desk.inside.evaluate(async () => {
        const rect = {
          x: 0,
          y: 0,
          width: document.body.offsetWidth,
          height: Math.max(document.body.offsetHeight, 640),
        };
        return browser.tabs.captureTab((await browser.tabs.getCurrent())?.id ?? -1, { rect, scale: 2 });
      });
      return Buffer.from(url.split(",")[1] ?? "", "base64");
    },
    async reopenSidebar() {
      await desk.inside.close();
      desk.inside = await narrow(await firefox.reopen());
      await tab?.bringToFront();
    },
  };
  return desk;
}

/** The preferences by which Firefox saves files to `folder`, and opens no panel for them. */
export const savingTo = (folder: string): Record<string, string | number | boolean> => ({
  "browser.download.folderList": 2,
  "browser.download.dir": folder,
  "browser.download.alwaysOpenPanel": false,
});
