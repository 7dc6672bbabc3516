// The model that the user has set up, if any. Its key leaves this page only in a request to its own endpoint.

import { type Endpoint, endpoint } from "foxpaw/model";
import { changed } from "../base/serve.ts";

const KEY = "foxpaw-model";
const VERSION = 1;

interface Stored {
  version: number;
  url: string;
  model: string;
  key: string;
  /** The sites whose pages the user has agreed to send there. */
  sites: string[];
}

/** What the sidebar may know of it. */
export interface ModelView extends Pick<Endpoint, "host" | "isLoopback"> {
  url: string;
  model: string;
  hasKey: boolean;
  sites: string[];
}

export interface ModelForm {
  url: string;
  model: string;
  /** Empty keeps the stored one, if the host is the same. */
  key: string;
}

export async function storedModel(): Promise<Stored | undefined> {
  const { [KEY]: own } = await browser.storage.local.get(KEY);
  if (own && own.version !== VERSION) throw new Error("the model's settings are from a later foxpaw: update this one");
  return own;
}

const keep = (own: Stored): Promise<void> => browser.storage.local.set({ [KEY]: own }).finally(changed);

export async function agreeTo(site: string): Promise<void> {
  const own = await storedModel();
  if (own) await keep({ ...own, sites: [...new Set([...own.sites, site])] });
}

async function completed({ url, model, key }: ModelForm): Promise<Stored> {
  const stored = await storedModel();
  const same = stored && URL.parse(stored.url)?.origin === URL.parse(url)?.origin ? stored : undefined;
  const own = {
    version: VERSION,
    url: url.trim(),
    model: model.trim(),
    key: key || (same?.key ?? ""),
    sites: same?.sites ?? [],
  };
  endpoint(own);
  return own;
}

export const modelCommands = {
  async modelView(): Promise<ModelView | undefined> {
    const own = await storedModel();
    if (!own) return undefined;
    const { host, isLoopback } = endpoint(own);
    return { url: own.url, model: own.model, hasKey: own.key !== "", sites: own.sites, host, isLoopback };
  },
  keepModel: async (form: ModelForm): Promise<void> => keep(await completed(form)),
  testModel: async (form: ModelForm): Promise<void> => endpoint(await completed(form)).test(),
  dropModel: (): Promise<void> => browser.storage.local.remove(KEY).finally(changed),
};
