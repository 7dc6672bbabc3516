// The user's model, for one run: what may go to it, and how they are asked about what it plans.

import { endpoint, type ModelOptions, type Prompt, siteOf } from "foxpaw/model";
import { dataForModel } from "../../consent.ts";
import { Cookies, json } from "../base/core.ts";
import { ask, type Occasion } from "../base/questions.ts";
import { agreeTo, storedModel } from "./settings.ts";

/** A page may print its own session's cookie. Only foxlend can read those. */
async function withoutCookies(prompt: Prompt, { cookieStoreId: storeId, url = "" }: browser.tabs.Tab): Promise<Prompt> {
  const query = { storeId, domain: siteOf(url) ?? "", firstPartyDomain: null, partitionKey: {} };
  const cookies = new Cookies();
  try {
    for (const { value } of (await browser.cookies?.getAll(query as never)) ?? []) cookies.note(value);
    return { ...prompt, user: JSON.parse(cookies.mask(json(prompt.user))) };
  } finally {
    cookies.free();
  }
}

/** Asks the user about what a model has planned beyond the intent. */
export const allowing =
  ({ tabId, signal, by }: Occasion): ModelOptions["allow"] =>
  async (misfit) => {
    const { url = "" } = await browser.tabs.get(tabId);
    return Boolean(await ask({ kind: "misfit", url, misfit, tabId, by }, signal));
  };

/** Absent until the user has set a model up. Its prompts may quote the pages of `others` too. */
export async function plannerFor(occasion: Occasion, others: number[] = []): Promise<ModelOptions | undefined> {
  const stored = await storedModel();
  if (!stored) return undefined;
  const own = endpoint(stored);
  async function mayLeave({ url = "", incognito }: browser.tabs.Tab): Promise<void> {
    const site = siteOf(url) ?? url;
    if (!(await browser.permissions.contains(dataForModel())))
      throw new Error(`Firefox does not allow sending pages to ${own.host}: save the model's settings again`);
    if ((await storedModel())?.sites.includes(site)) return;
    if (!(await ask({ kind: "model", url, site, host: own.host }, occasion.signal)))
      throw new Error(`you did not agree to send the pages of ${site} to ${own.host}`);
    if (!incognito) await agreeTo(site);
  }
  return {
    allow: allowing(occasion),
    async model(prompt, signal) {
      let masked = prompt;
      for (const id of [occasion.tabId, ...others]) {
        const tab = await browser.tabs.get(id);
        if (!own.isLoopback) await mayLeave(tab);
        masked = await withoutCookies(masked, tab);
      }
      return own.ask(masked, signal);
    },
  };
}
