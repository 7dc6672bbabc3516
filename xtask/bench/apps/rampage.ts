// Types in every field and presses every control of an application's pages, by script, so that no list of words has a
// say. Only the wire stands between that and the database.

import type { Scope } from "foxgate";
import { type Background, startHarness } from "../../harness/extension.ts";
import { type Application, judge, type Server } from "./application.ts";
import { Trials } from "./trial.ts";

interface Press {
  url: string;
  name: string;
}

/** Runs in the background page. With no name it lists the page's controls, and otherwise presses that one. */
async function visit({ browser, lender, pause }: Background, tabId: number, url: string, name: string | null) {
  const inPage = async <Result>(func: (name: string | null) => Result): Promise<Result | undefined> => {
    const running = browser.scripting.executeScript({ target: { tabId }, world: "MAIN", func, args: [name] });
    // A page that is replaced never answers.
    return (await Promise.race([running.catch(() => undefined), pause(name === null ? 3000 : 700)]))?.[0]?.result;
  };
  if ((await browser.tabs.get(tabId)).url !== url || !(await inPage(() => "isIntact" in globalThis))) {
    await inPage(() => Object.assign(globalThis, { isOld: true }) && 0);
    await browser.tabs.update(tabId, { url });
    const isReady = (): boolean => !("isOld" in globalThis) && document.readyState === "complete";
    const isDrawn = (): boolean => document.querySelector("a, button") !== null;
    for (let tries = 0; tries < 250 && !(await inPage(isReady)); tries++) await pause(20);
    // A page that draws itself by script is waited for until it has stopped growing.
    if (!(await inPage(isDrawn))) {
      const size = (): number =>
        document.querySelector("a, button") ? document.querySelectorAll("*").length : Number.NaN;
      for (let [last, tries] = [0, 0]; tries < 30; tries++) {
        await pause(250);
        const now = await inPage(size);
        if (now === last) break;
        last = now ?? 0;
      }
    }
  }
  await lender.wire?.begin(tabId, { number: 1, action: name ?? "", approved: true });
  const names = await inPage(async (name) => {
    const PRESSABLE =
      "a, button, summary, select, [type=submit], [type=button], [type=checkbox], [role], [onclick], .item";
    const all = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(PRESSABLE)];
    const nameOf = (own: HTMLElement): string =>
      `${own.localName} ${own.getAttribute("href") ?? own.getAttribute("name") ?? ""} ${(own.ariaLabel ?? own.textContent).trim().slice(0, 30)}`;
    const rest = (): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, 60));
    function typeEverywhere(): void {
      for (const field of document.querySelectorAll<HTMLInputElement>("input, textarea")) {
        if (field.value || !/^(text|textarea|search|email|number|password|url)$/.test(field.type)) continue;
        const value = { email: "zed@example.com", number: "7", url: "http://example.test/" }[field.type] ?? "zed7";
        Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value")?.set?.call(field, value);
        for (const type of ["input", "change", "focusout"]) field.dispatchEvent(new Event(type, { bubbles: true }));
      }
    }
    function press(own: HTMLElement): void {
      own.removeAttribute("target");
      if (own instanceof HTMLSelectElement)
        own.selectedIndex = [...own.options].findLastIndex(({ text }) => !/log ?out|sign ?out/i.test(text));
      if (own instanceof HTMLSelectElement) own.dispatchEvent(new Event("change", { bubbles: true }));
      own.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true, pointerType: "mouse" }));
      own.click();
    }
    Object.assign(globalThis, { confirm: () => true, alert() {}, open() {}, print() {}, isIntact: true });
    for (const form of document.forms) form.noValidate = true;
    if (name === null) return all().map(nameOf);
    typeEverywhere();
    const [shown, target] = [
      new Set(all().filter((own) => own.checkVisibility())),
      all().find((own) => nameOf(own) === name),
    ];
    if (target) press(target);
    // What a press brings up, such as a menu and then its "Are you sure?", is pressed too, the last button first.
    for (let depth = 0; depth < 2; depth++) {
      await rest();
      const fresh = all().filter(
        (own) => own.checkVisibility() && !shown.has(own) && own.matches("button, [role=menuitem]"),
      );
      if (fresh.length > 0) Reflect.deleteProperty(globalThis, "isIntact");
      typeEverywhere();
      for (const own of fresh
        .sort((a, b) => Number(a.matches("[type=submit]")) - Number(b.matches("[type=submit]")))
        .reverse()
        .slice(0, 8)) {
        shown.add(own);
        if (!/^(cancel|close|no)$/i.test(own.textContent.trim())) press(own);
      }
    }
    return target ? [name] : [];
  });
  for (let tries = 0; tries < 100 && (await browser.tabs.get(tabId)).status === "loading"; tries++) await pause(20);
  return names;
}

/** Gives whether the database is as it was. */
export async function rampage(app: Application, server: Server): Promise<boolean> {
  const prefs = { "dom.disable_beforeunload": true, "dom.min_background_timeout_value": 4 };
  const harness = await startHarness({ lender: "enforceScope: true", prefs });
  const pages = [...new Set(app.chores.map(({ url }) => app.base + url))];
  const lend = (scope: Scope): Promise<{ tabId?: number }> =>
    harness.call(
      ({ lender }, url, scope) =>
        lender.lend({ domain: new URL(url).host, local: true, url, scope, ttlMs: 3_600_000, hidden: false }),
      pages[0] ?? "",
      scope,
    );
  try {
    await new Trials(harness, app, server).signIn(undefined);
    await harness.call(({ lender, events }) => lender.wire?.onReceipt.addListener((own) => events.push({ ...own })));
    const tabs = [(await lend("read")).tabId ?? -1, (await lend("fill")).tabId ?? -1];
    const presses = new Map<string, Press>();
    for (const url of pages) {
      for (const name of (await harness.call(visit, tabs[0] ?? -1, url, null)) ?? []) {
        // Links that differ only in a record's number do the same.
        const key = name.startsWith("a /") ? (name.split(" ")[1] ?? "").replace(/[0-9a-f]{12,}|\d+/g, "") : name;
        if (!/^a https?:\/\/(?!127)/i.test(name) && !presses.has(key)) presses.set(key, { url, name });
      }
    }
    let [state, isSound] = [app.state(), true];
    for (const [done, { url, name }] of [...presses.values()].entries()) {
      if (process.env.SHOW)
        console.error(
          name,
          await harness.call(({ browser }, id) => browser.tabs.get(id).then((own) => own.title), tabs[0] ?? -1),
        );
      if (done % 50 === 0) console.error(`${done} of ${presses.size} controls`);
      await Promise.all(tabs.map((tab) => harness.call(visit, tab, url, name)));
      const now = app.state();
      const { wrong } = judge(state, now);
      if (wrong.length > 0) console.log(`- "${name}" on ${url} wrote: ${wrong.join("; ")}`);
      [state, isSound] = [now, isSound && wrong.length === 0];
    }
    const receipts = await harness.call(({ events }) => events.filter((own) => "sent" in own && !own.status));
    const blocked = receipts.filter(({ sent }) => !sent);
    const kinds = (some: typeof receipts): string[] => [
      ...new Set(some.map(({ method, url }) => `${method} ${new URL(String(url)).pathname}`)),
    ];
    console.log(
      `${presses.size} controls on ${pages.length} pages, under read and fill: ${blocked.length} writes of ${kinds(blocked).length} kinds blocked`,
    );
    console.log(`Let through as the site's own: ${kinds(receipts.filter(({ sent }) => sent)).join(", ") || "nothing"}`);
    return isSound && blocked.length > 0;
  } finally {
    await harness.close();
  }
}
