// What each MCP tool does. Rust rules on every address and action; the tab must be the agent's own.

import type { Loan } from "foxlend";
import { type Loan as LoanSummary, PROTOCOL } from "../../generated/data.ts";
import { brief, json, outline, pictureScale, text } from "../base/core.ts";
import { changed } from "../base/serve.ts";
import { blockedWrites } from "../loans/activity.ts";
import { blocked } from "../loans/blocked-log.ts";
import { exclusively } from "../runs/bound-run.ts";
import { doAct } from "./acting.ts";
import type { Call } from "./agent.ts";
import { requestLoan } from "./borrowing.ts";
import { download } from "./files.ts";
import { JOB_TOOLS } from "./jobs.ts";
import type { Handlers, ToolMethod } from "./messages.ts";
import { RECIPE_TOOLS } from "./recipes.ts";
import { read, readDrawn, show } from "./sight.ts";
import { runTask, startOf, type TaskRequest } from "./tasks.ts";

const WHOLE_TEXT = { maxText: 1_000_000 };
const NAME_CHARS = 60;

export const loanSummary = ({ id, site, scope, expiresAt, patterns, assets = [], tabId }: Loan): LoanSummary => ({
  loan: id,
  site,
  scope,
  secondsLeft: Math.max(Math.round((expiresAt - Date.now()) / 1000), 0),
  hosts: patterns,
  assetHosts: assets,
  tab: tabId,
});

async function picture(tab: number): Promise<string> {
  const { width = 0, height = 0 } = await browser.tabs.get(tab);
  let base64 = "";
  for (let scale = pictureScale(width, height); scale; scale = pictureScale(width, height, scale, base64.length * 0.75))
    base64 = (await browser.tabs.captureTab(tab, { format: "png", scale })).split(",")[1] ?? "";
  return base64;
}

const BARE_TOOLS: Handlers<ToolMethod> = {
  async hello({ agent }, { name, hasBorrowed = false, protocol }) {
    const { version } = browser.runtime.getManifest();
    if (protocol !== PROTOCOL)
      throw new Error(`foxlend ${version} speaks protocol ${PROTOCOL}, and this client does not`);
    agent.hasBorrowed ||= hasBorrowed;
    agent.name = String(name).slice(0, NAME_CHARS) || agent.name;
    changed();
    const hostAccess = await browser.permissions.contains({ origins: ["<all_urls>"] });
    return { version, hostAccess, protocol: PROTOCOL };
  },

  request_loan: async (call, request) => loanSummary(await requestLoan(call, request)),

  async return_loan({ agent }, { loan }) {
    await agent.end((await agent.loan(loan)).cookieStoreId ?? "");
    return {};
  },

  list_loans: async ({ agent }) => ({ loans: (await agent.loans()).map(loanSummary) }),

  async run_task(call, { secrets: _, ...request }: TaskRequest) {
    const [{ agent }, result] = [call, await runTask(call, request, await startOf(call, request))];
    const seat = result.tab === undefined ? undefined : await agent.seat(result.tab).catch(() => undefined);
    if (seat) agent.callPerson(seat, result.url, result.needs);
    if (!seat || result.verified || result.needs || call.signal.aborted) return result;
    const sight = await show(agent, seat, (page) => brief(page, result.candidates ?? [])).catch(() => undefined);
    return { ...result, page: sight?.page };
  },

  async open({ agent, signal }, { url, tab }) {
    const whole = (page: string) => outline(page, {});
    if (tab === undefined) return show(agent, await agent.open(url, signal), whole, readDrawn);
    const seat = await agent.seat(tab);
    return exclusively(tab, async () => show(agent, await agent.open(url, signal, seat), whole, readDrawn));
  },

  tabs: async ({ agent }) => ({
    tabs: (await agent.tabs()).map(({ tab, loan, url, title }) => ({ tab, loan: loan?.id, url, title })),
  }),

  snapshot: async ({ agent }, { tab, ...narrowing }) =>
    show(agent, await agent.seat(tab), (page) => outline(page, narrowing)),

  async act(call, { tab, files, ref, op, value, again }) {
    const seat = await call.agent.seat(tab);
    return exclusively(tab, () => doAct(call, seat, { ref, op, value }, { files, again }));
  },

  async read_page({ agent }, { tab, from = 0 }) {
    const seat = await agent.seat(tab);
    return { tab, ...text(json(await read(seat, WHOLE_TEXT)), from) };
  },

  async screenshot({ agent }, { tab }) {
    const seat = await agent.seat(tab);
    return exclusively(tab, async () => {
      await agent.mask.mayPicture(await read(seat, WHOLE_TEXT));
      return { base64: await picture(tab) };
    });
  },

  download,
  ...RECIPE_TOOLS,
  ...JOB_TOOLS,

  async blocked({ agent }) {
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

export const TOOLS = Object.fromEntries(
  Object.entries(BARE_TOOLS).map(([name, tool]) => [name, masked(tool)]),
) as Handlers<ToolMethod>;
