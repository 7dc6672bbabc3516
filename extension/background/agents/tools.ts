// What each MCP tool does. Rust rules on every address and action; the tab must be the agent's own.

import type { Loan } from "foxlend";
import { blockedWrites, noteIn } from "../activity.ts";
import { blocked } from "../blocked-log.ts";
import { type Deed, json, linkOf, outline, text } from "../core.ts";
import { exclusively } from "../runs.ts";
import { changed } from "../serve.ts";
import { doDeed } from "./acting.ts";
import type { Call } from "./agent.ts";
import { type LoanRequest, requestLoan } from "./borrowing.ts";
import { download } from "./download.ts";
import { lastPage, read, show } from "./sight.ts";
import { runTask, type TaskRequest, type Upload } from "./tasks.ts";

const WHOLE_TEXT = { maxText: 1_000_000 };
const NAME_CHARS = 60;

export const loanSummary = ({ id, site, scope, expiresAt, patterns, assets = [], tabId }: Loan) => ({
  loan: id,
  site,
  scope,
  secondsLeft: Math.max(Math.round((expiresAt - Date.now()) / 1000), 0),
  hosts: patterns,
  assetHosts: assets,
  tab: tabId,
});

const BARE_TOOLS = {
  hello({ agent }: Call, { name, hasBorrowed = false }: { name: string; hasBorrowed?: boolean }) {
    // A server that outlives a restart of Firefox says what its agent has already seen.
    agent.hasBorrowed ||= hasBorrowed;
    agent.name = String(name).slice(0, NAME_CHARS) || agent.name;
    changed();
    const { version } = browser.runtime.getManifest();
    return browser.permissions.contains({ origins: ["<all_urls>"] }).then((hostAccess) => ({ version, hostAccess }));
  },

  request_loan: async (call: Call, request: LoanRequest) => loanSummary(await requestLoan(call, request)),

  return_loan: async ({ agent }: Call, { loan }: { loan: string }) =>
    agent.end((await agent.loan(loan)).cookieStoreId ?? ""),

  list_loans: async ({ agent }: Call) => ({ loans: (await agent.loans()).map(loanSummary) }),

  async run_task(call: Call, { secrets: _, ...request }: TaskRequest) {
    const result = await runTask(call, request);
    const seat = result.tab === undefined ? undefined : await call.agent.seat(result.tab).catch(() => undefined);
    if (seat) call.agent.callPerson(seat, result.url, result.needs);
    return result;
  },

  async open({ agent, signal }: Call, { url, tab }: { url: string; tab?: number }) {
    if (tab === undefined) return show(agent, await agent.open(url, signal), outline);
    const seat = await agent.seat(tab);
    return exclusively(tab, async () => show(agent, await agent.open(url, signal, seat), outline));
  },

  tabs: async ({ agent }: Call) => ({
    tabs: (await agent.tabs()).map(({ tab, loan, url, title }) => ({ tab, loan: loan?.id, url, title })),
  }),

  snapshot: async ({ agent }: Call, { tab }: { tab: number }) => show(agent, await agent.seat(tab), outline),

  async act(call: Call, { tab, files, ...deed }: Deed & { tab: number; files?: Upload[] }) {
    const seat = await call.agent.seat(tab);
    return exclusively(tab, () => doDeed(call, seat, deed, files));
  },

  async read_page({ agent }: Call, { tab, from = 0 }: { tab: number; from?: number }) {
    const seat = await agent.seat(tab);
    return { tab, ...text(json(await read(seat, WHOLE_TEXT)), from) };
  },

  async screenshot({ agent }: Call, { tab }: { tab: number }) {
    const seat = await agent.seat(tab);
    return exclusively(tab, async () => {
      await agent.mask.mayPicture(await read(seat, WHOLE_TEXT));
      return { base64: (await browser.tabs.captureTab(tab, { format: "png", scale: 1 })).split(",")[1] };
    });
  },

  async download({ agent, signal }: Call, { tab, url, ref }: { tab: number; url?: string; ref?: string }) {
    const seat = await agent.seat(tab);
    const target = url ?? linkOf(json(lastPage(agent, seat)), ref ?? "");
    const file = await download(target, await agent.containerFor(target, signal, seat), signal);
    await noteIn(seat.store, { kind: "download", url: file.url, bytes: Math.floor(file.base64.length * 0.75) });
    return file;
  },

  async blocked({ agent }: Call) {
    const own = new Set((await agent.loans()).map(({ id }) => id));
    // A path may hold what the page tried to leak, so only each request's type is told.
    const hosts = (await blocked()).filter(({ loanId }) => own.has(loanId));
    const typesOf = (requests: string[]): string[] => [
      ...new Set(requests.map((request) => request.split(" ")[0] ?? "")),
    ];
    const writes = blockedWrites([...own, ...(await agent.tabs()).map(({ store }) => store)]);
    return {
      ...(writes.length > 0 && { writes }),
      blocked: hosts.map(({ loanId, requests, ...rest }) => ({ loan: loanId, ...rest, types: typesOf(requests) })),
    };
  },
};

type Tool = (call: Call, params: never) => Promise<unknown>;

/** No tool's result gets round the mask, but for the bytes of a file or a picture. */
const masked =
  (tool: Tool): Tool =>
  async (call, params) => {
    const { base64, ...words } = ((await tool(call, params)) ?? {}) as { base64?: string };
    return { ...(await call.agent.mask.apply(words)), base64 };
  };

export const TOOLS = Object.fromEntries(Object.entries(BARE_TOOLS).map(([name, tool]) => [name, masked(tool)]));
