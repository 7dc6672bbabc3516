// Works a page as a person does: with real mouse and key events only, at a person's pace.

import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "puppeteer-core";

/** A selector is clicked. `[selector, text]` types over a field's text, or picks an option by typing its name. */
export type Move = string | [selector: string, text: string] | { keys: string } | { toEndOf: string };

const PACE_MS = 500;

/** A link, button or item by its whole text. */
export const worded = (text: string, tag = "a"): string => `::-p-xpath(//${tag}[normalize-space()='${text}'])`;

async function withControl(page: Page, key: "a" | "End"): Promise<void> {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

async function typeOver(page: Page, selector: string, text: string): Promise<void> {
  const field = await page.locator(selector).waitHandle();
  const [isList, isDate] = await field.evaluate((own) => [own.matches("select"), own.matches("[type=date]")]);
  // A click would open a list that is no part of the page.
  if (isList) await field.focus();
  else if (isDate) await field.click({ offset: { x: 24, y: 16 } });
  else await field.click().then(() => withControl(page, "a"));
  await page.keyboard.type(text);
}

export async function show(page: Page, moves: Move[]): Promise<void> {
  for (const move of moves) {
    await sleep(PACE_MS);
    if (typeof move === "string") await page.locator(move).setTimeout(15_000).click();
    else if (Array.isArray(move)) await typeOver(page, ...move);
    else if ("keys" in move) await page.keyboard.type(move.keys);
    else
      await page
        .locator(move.toEndOf)
        .click()
        .then(() => withControl(page, "End"));
  }
  await sleep(3 * PACE_MS);
}
