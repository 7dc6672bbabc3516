// The files of the user's own runs. They are fetched and judged as an agent's are, and saved where Firefox saves any.

import type { Downloader } from "foxpaw";
import type { File } from "../../generated/data.ts";
import { fileName } from "../base/core.ts";
import { pause } from "../base/navigation.ts";
import { Catcher } from "./catcher.ts";
import { type Caught, fetchFile, judged } from "./download.ts";

/** Saves a file in the download folder, under `foxpaw`, and gives its name. */
export async function saveOwn({ url, type, disposition, base64 }: File): Promise<string> {
  const [name, address] = [
    fileName(url, disposition),
    URL.createObjectURL(new Blob([Uint8Array.fromBase64(base64)], { type })),
  ];
  try {
    const id = await browser.downloads.download({ url: address, filename: `foxpaw/${name}`, saveAs: false });
    for (; ; await pause(20)) {
      const [item] = await browser.downloads.search({ id });
      if (item?.state === "complete") return name;
      if (item?.state !== "in_progress") throw new Error("Firefox did not save the file");
    }
  } finally {
    URL.revokeObjectURL(address);
  }
}

/** `over` is aborted once the run has ended. */
export function ownDownloader(tabId: number, over: AbortSignal): Downloader {
  const fetch = async (url: string): Promise<Caught> =>
    fetchFile(url, (await browser.tabs.get(tabId)).cookieStoreId ?? "", over);
  let catcher: Catcher | undefined;
  async function end(): Promise<void> {
    const own = catcher;
    catcher = undefined;
    await own?.end().catch(() => undefined);
  }
  over.addEventListener("abort", end);
  return {
    fetch: async (url) => saveOwn(await judged(await fetch(url), url)),
    async expect() {
      await end();
      catcher = new Catcher(tabId);
      await catcher.set();
    },
    async collect() {
      const caught = await catcher?.collect(fetch, over).finally(end);
      if (!caught) throw new Error("no file was expected");
      return saveOwn(await judged(caught));
    },
  };
}
