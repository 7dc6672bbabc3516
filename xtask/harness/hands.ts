// A mouse and a keyboard for an extension's page. WebDriver gives no input to such a page, so the events are made in
// Firefox's own window, as in Firefox's own tests, and reach the page as a person's would.

import type { Page } from "puppeteer-core";
import { type Firefox, until } from "../scripts/firefox.ts";

export interface Hands {
  /** At a point of the extension's page. */
  click(x: number, y: number): Promise<unknown>;
  /** Keys by name, such as `Tab`, or characters. */
  press(...keys: string[]): Promise<unknown>;
  /** Clicks the extension's button in the toolbar of the main window. */
  clickToolbarButton(): Promise<unknown>;
  /** Has Firefox's password manager keep a login. */
  saveLogin(origin: string, user: string, password: string): Promise<unknown>;
}

/** A page in which Firefox's internals can be called. */
export async function internals({ browser }: Firefox): Promise<Page> {
  const page = await browser.newPage({ background: true });
  // It gives WebDriver no load event.
  page.goto("about:memory", { timeout: 0 }).catch(() => undefined);
  await until("about:memory", () => page.evaluate('typeof ChromeUtils !== "undefined"').catch(() => false));
  return page;
}

const HELPERS = `
  const windows = [...Services.wm.getEnumerator("navigator:browser")];
  const win = windows.find(({ gBrowser }) => gBrowser?.currentURI.scheme === "moz-extension");
  const { event } = ChromeUtils.importESModule("chrome://remote/content/shared/webdriver/Event.sys.mjs");
  const clickIn = (element, x, y) => {
    const box = element.getBoundingClientRect();
    return event.synthesizeMouseAtPoint(box.x + x, box.y + y, {}, element.ownerDocument.defaultView);
  };`;

export async function handsOn(firefox: Firefox): Promise<Hands> {
  const page = await internals(firefox);
  const run = (code: string): Promise<unknown> => page.evaluate(`(async () => { ${HELPERS} ${code} })()`);
  const focus = "win.focus(); win.gBrowser.selectedBrowser.focus();";
  return {
    click: (x, y) => run(`${focus} await clickIn(win.gBrowser.selectedBrowser, ${x}, ${y});`),
    press: (...keys) =>
      run(`${focus}
        const keyboard = Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
        keyboard.beginInputTransactionForTests(win);
        for (const key of ${JSON.stringify(keys)}) {
          const stroke = new win.KeyboardEvent("", { key });
          keyboard.keydown(stroke);
          keyboard.keyup(stroke);
        }`),
    saveLogin: (origin, user, password) =>
      run(`// WebDriver switches these off.
        for (const name of ["rememberSignons", "autofillForms", "autofillForms.http"])
          Services.prefs.setBoolPref("signon." + name, true);
        const login = Cc["@mozilla.org/login-manager/loginInfo;1"].createInstance(Ci.nsILoginInfo);
        login.init(...${JSON.stringify([origin, origin, null, user, password, "", ""])});
        await Services.logins.addLoginAsync(login);`),
    clickToolbarButton: () =>
      run(
        `await clickIn(windows.find((own) => own !== win).document.querySelector("#nav-bar .webextension-browser-action"), 12, 12);`,
      ),
  };
}
