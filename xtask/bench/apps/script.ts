// The baseline: a Puppeteer script that knows every address and selector.

import type { Page } from "puppeteer-core";

/**
 * `"/path"` loads a page, `{ selector: value }` fills, and a function runs in the page. Any other text is a selector to
 * press and wait for the next page after. `["selector"]` presses and stays, and `["selector", "POST"]` waits for the
 * answer to a request of that method.
 */
export type Script = (string | [string, string?] | Record<string, string | boolean> | (() => unknown))[];

async function fill(page: Page, selector: string, value: string | boolean): Promise<void> {
  const field = await page.waitForSelector(selector);
  const isSet = await field?.evaluate((element, given) => {
    const input = element as HTMLInputElement & HTMLSelectElement;
    if (typeof given === "boolean") {
      if ((input.checked ?? element.ariaChecked === "true") !== given) input.click();
    } else if (input.options || element.matches("[type=hidden]")) {
      input.value = [...(input.options ?? [])].find(({ text }) => text.trim() === given)?.value ?? given;
    } else return false;
    return true;
  }, value);
  if (!isSet) await page.locator(selector).fill(String(value));
}

export async function play(page: Page, base: string, script: Script): Promise<void> {
  for (const step of script) {
    if (typeof step === "function") await page.evaluate(step);
    else if (Array.isArray(step)) {
      const [selector, method] = step;
      const answer =
        method &&
        page.waitForResponse((own) => own.request().method() === method && !/filter|count|paginate/.test(own.url()));
      await Promise.all([answer, page.locator(selector).click()]);
    } else if (typeof step === "object") {
      for (const [selector, value] of Object.entries(step)) await fill(page, selector, value);
    } else if (step.startsWith("/")) await page.goto(base + step);
    else await Promise.all([page.waitForNavigation(), page.locator(step).click()]);
  }
}
