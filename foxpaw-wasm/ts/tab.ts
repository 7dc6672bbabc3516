// Calls into a tab's page script, installing it where a document does not have it yet.

import { Alarms } from "./alarms.ts";
import { json } from "./core.ts";
import { type Answer, type Effect, messageOf } from "./job.ts";
import callPage from "./page/call.page.ts";
import installPage from "./page/install.page.ts";
import type { Activity, Batch, Call, FileData, Report, Response } from "./page/protocol.ts";
import type { ScriptingApi } from "./page-data.ts";
import type { Attachment } from "./run-data.ts";

const ANSWER_MS = 4500;
const SETTLE_MS = 2800;
const FRAME_MS = 1500;
const BUSY_MS = 30;
/** Firefox keeps a tab warm for two seconds. */
const WARM_MS = 700;
/** A document that is being replaced cannot be read either, but not for this long. */
const BROKEN_MS = 1000;
const LOADING_MS = 10_000;
/** A run reads further, as a message may stand low on a long page. */
export const RUN_TEXT = 100_000;

interface Injected {
  frameId: number;
  documentId?: string;
  result?: Response | null;
  error?: { message?: string };
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await Promise.race([
      work,
      new Promise<undefined>((resolve) => {
        timer = setTimeout(() => resolve(undefined), ms);
      }),
    ]);
  } finally {
    clearTimeout(timer);
  }
}

export function scriptingApi(given: ScriptingApi | undefined): ScriptingApi {
  const api = given ?? (globalThis as { browser?: ScriptingApi }).browser;
  if (!api?.scripting) throw new Error('foxpaw needs browser.scripting: add the "scripting" permission');
  return api;
}

function spliced({ frameId, documentId }: Injected, { frame, body }: Report): string {
  return `{"frame":${json({ ...frame, frameId, documentId })},${body.slice(1)}`;
}

async function dataOf(file: Attachment): Promise<FileData> {
  const bytes = new Uint8Array(await ("data" in file ? new Blob([file.data]) : file).arrayBuffer());
  return { name: file.name, type: file.type ?? "", base64: bytes.toBase64() };
}

export class Tab {
  readonly #id: number;
  readonly #api: ScriptingApi;
  readonly #files: readonly Attachment[];
  readonly #began = performance.now();
  /** Whether the top document is believed to have the script. */
  #installed = false;
  #warmUntil = 0;
  readonly #alarms = new Alarms(async (frameId, call) => (await this.#execute(frameId, callPage, call))[0]?.result);
  /** The origins of the pages that have been read. */
  readonly #origins = new Set<string | undefined>();

  constructor(id: number, api: ScriptingApi | undefined, files: readonly Attachment[] = []) {
    this.#id = id;
    this.#api = scriptingApi(api);
    this.#files = files;
  }

  async #execute(frameId: number, func: typeof callPage, call: Call): Promise<Injected[]> {
    const injection = { target: { tabId: this.#id, frameIds: [frameId] }, func, args: [call], injectImmediately: true };
    return ((await this.#api.scripting.executeScript(injection as never)) as (Injected | null)[]).filter(
      (frame) => frame !== null,
    );
  }

  #inject(frameId: number, func: typeof callPage, call: Call): Promise<Injected[]> {
    return this.#alarms.during(frameId, this.#execute(frameId, func, call));
  }

  async #call(frameId: number, call: Call, installed: boolean): Promise<Injected[]> {
    const frames = installed ? await this.#inject(frameId, callPage, call) : [];
    return frames.length > 0 && frames.every(({ result }) => result)
      ? frames
      : this.#inject(frameId, installPage, call);
  }

  /** Every readable frame's report, as JSON. Asking a page that has the script is far cheaper than sending it again. */
  async reports(textLimit: number, mayHaveScript = this.#installed): Promise<string> {
    const call: Call = { op: "read", textLimit };
    const [top] = (await within(ANSWER_MS, this.#call(0, call, mayHaveScript))) ?? [];
    const report = top?.result?.report;
    if (!top || !report) throw new Error(`the page could not be read: ${top?.error?.message ?? "it does not answer"}`);
    this.#installed = true;
    this.#origins.add(URL.parse(report.frame.url)?.origin);
    // One frame that never answers must not hold the others up, so each is asked by itself.
    const visit = async (frameId: number): Promise<string[]> => {
      const [frame] = (await within(FRAME_MS, this.#call(frameId, call, true)).catch(() => undefined)) ?? [];
      return frame?.result?.report ? withChildren(frame, frame.result.report) : [];
    };
    const withChildren = async (frame: Injected, own: Report): Promise<string[]> => [
      spliced(frame, own),
      ...(await Promise.all(own.children.map(visit))).flat(),
    ];
    return `[${(await withChildren(top, report)).join()}]`;
  }

  async #state(): Promise<{ status?: string; url?: string } | undefined> {
    try {
      return await (this.#api.tabs as typeof browser.tabs | undefined)?.get?.(this.#id);
    } catch {
      throw new Error("the tab was closed");
    }
  }

  /** While a document is being replaced, Firefox speaks of a missing permission too. */
  async #mayEnter(): Promise<boolean> {
    const { status, url = "" } = (await this.#state()) ?? {};
    const { permissions } = this.#api as unknown as Partial<typeof browser>;
    const site = URL.parse(url);
    if (status === "loading") return true;
    if (!site?.protocol.startsWith("http")) return false;
    return (
      (await permissions?.contains({ origins: [`${site.protocol}//${site.hostname}/*`] })) ??
      this.#origins.has(site.origin)
    );
  }

  /** No extension may read Firefox's error page, which stands under the address that failed. */
  async #showsError(error: unknown): Promise<boolean> {
    const { status, url = "" } = (await this.#state()) ?? {};
    const isMissing = /host permission/i.test(messageOf(error)) && status === "complete";
    return isMissing && this.#origins.has(URL.parse(url)?.origin) && this.#mayEnter();
  }

  /** Tries `read` until the tab has a page to give. */
  async patiently<Page>(
    read: () => Promise<Page>,
    isBlank: (page: Page) => boolean,
    signal?: AbortSignal,
  ): Promise<Page> {
    const start = performance.now();
    for (let delay = 5; ; delay = Math.min(delay * 2, 200)) {
      const isLast = performance.now() - start > LOADING_MS - ANSWER_MS / 2 || signal?.aborted;
      try {
        const page = await read();
        // A new tab shows about:blank until its first page comes.
        if (
          isLast ||
          !isBlank(page) ||
          (performance.now() - start > 1000 && (await this.#state())?.status !== "loading")
        )
          return page;
      } catch (error) {
        await this.#state();
        if (/Invalid tab ID/.test(messageOf(error))) throw new Error("the tab was closed");
        const isBroken = performance.now() - start > BROKEN_MS && (await this.#showsError(error));
        if (isBroken)
          throw new Error("the connection was dropped, or the site did not answer: Firefox shows its error page");
        if (isLast) throw error;
      }
      await pause(delay);
    }
  }

  async #perform({ frameId, ...batch }: Batch & { frameId: number }, textLimit: number): Promise<Answer> {
    const named = batch.actions.flatMap(({ request }) =>
      request.op === "attach" ? (request.values ?? [request.value]) : [],
    );
    const files = await Promise.all(this.#files.filter(({ name }) => named.includes(name)).map(dataOf));
    return this.#observe(frameId, { op: "perform", batch, files, textLimit }, ANSWER_MS);
  }

  /** A background tab that is warmed draws its frames in time, on which transitions and scrolled lists depend. */
  async #warm(): Promise<void> {
    if (performance.now() < this.#warmUntil) return;
    this.#warmUntil = performance.now() + WARM_MS;
    await (this.#api.tabs as Partial<typeof browser.tabs> | undefined)?.warmup?.(this.#id).catch(() => undefined);
  }

  async #observe(frameId: number, call: Call, limit: number): Promise<Answer> {
    const start = performance.now();
    await this.#warm();
    const [frame] =
      (await within(limit, this.#inject(frameId, callPage, call)).catch(async (error) => {
        await this.#state();
        if (/Invalid tab ID/.test(messageOf(error))) throw new Error("the tab was closed");
        if (call.op === "perform" && /permission/i.test(messageOf(error)) && !(await this.#mayEnter())) throw error;
      })) ?? [];
    // A document without our script is a new one, in which nothing was done.
    const untouched: Response =
      frame?.result === null
        ? { results: [{ ok: false, reason: "navigated", detail: "the page has been replaced" }] }
        : {};
    const { results = [], activity, report, leaving } = frame?.result ?? untouched;
    if (!frame?.result || leaving) [this.#installed, this.#warmUntil] = [false, 0];
    // A navigation that ends in a download or a 204 leaves the document where it is.
    if (
      leaving &&
      activity &&
      call.op === "watch" &&
      frameId === 0 &&
      report &&
      (await this.#state())?.status === "complete"
    )
      activity.busy = false;
    const reports =
      frame && report && frameId === 0 && report.children.length === 0 ? `[${spliced(frame, report)}]` : undefined;
    const [{ posts, bodies, questions, fetching, ...rest }, now] = [
      activity ?? ({} as Partial<Activity>),
      performance.now(),
    ];
    const observed = {
      results,
      activity: rest,
      posts,
      bodies,
      questions,
      fetching,
      ms: now - start,
      now: now - this.#began,
    };
    return { reply: { observed }, reports };
  }

  /** Carries out the core's effects on the page. With `textLimit` 0, an action brings no fresh reading along. */
  async answer(effect: Effect, textLimit: number, signal?: AbortSignal): Promise<Answer> {
    if (effect.kind === "perform") return this.#perform(effect.of, textLimit);
    if (effect.kind === "watch")
      return this.#observe(effect.of.frameId, { op: "watch", ms: effect.of.ms, textLimit }, ANSWER_MS);
    if (effect.kind === "go") return this.#observe(0, { op: "go", url: effect.of }, ANSWER_MS);
    if (effect.kind !== "read") return { reply: "done" };
    const isBlank = (reports: string): boolean => reports.startsWith('[{"frame":{"url":"about:blank"');
    return { reply: "done", reports: await this.patiently(() => this.reports(RUN_TEXT), isBlank, signal) };
  }

  /** Waits a moment for the last action's work, and says whether it still goes on. */
  async isBusy(frameId: number): Promise<boolean> {
    const { reply } = await this.#observe(frameId, { op: "watch", ms: BUSY_MS, textLimit: 0 }, ANSWER_MS);
    return (reply as { observed: { activity: { busy?: boolean } } }).observed.activity.busy === true;
  }

  async settle(frameId: number, listFor: number | undefined): Promise<void> {
    await within(SETTLE_MS, this.#call(frameId, { op: "settle", listFor }, true));
  }
}
