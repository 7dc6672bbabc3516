// The sidebar: run a goal in the current tab, and lend or take back its site's login.

import type { Loan } from "foxlend";
import type { RunResult } from "foxpaw";
import type { Command } from "../background/serve.ts";

const LOAN_MS = 15 * 60_000;

const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;
const ask = <Answer>(name: string, ...args: unknown[]): Promise<Answer> =>
  browser.runtime.sendMessage({ name, args } satisfies Command);

function item(text: string, ...more: Node[]): HTMLElement {
  const row = document.createElement("li");
  row.append(text, ...more);
  return row;
}

/** A handler whose last word, or failure, goes to the status line. */
const reporting =
  (work: () => Promise<string>) =>
  async (event: Event): Promise<void> => {
    event.preventDefault();
    byId("status").textContent = "Working…";
    byId("status").textContent = await work().catch((error: Error) => error.message);
  };

async function currentTab(): Promise<{ id: number; url: URL; cookieStoreId?: string | undefined }> {
  const [{ id, url = "", cookieStoreId } = {}] = await browser.tabs.query({ active: true, currentWindow: true });
  if (id === undefined || !url.startsWith("http"))
    throw new Error("Open a web page first, and allow access to it in about:addons.");
  return { id, url: new URL(url), cookieStoreId };
}

async function run(): Promise<string> {
  byId("checks").replaceChildren();
  const result = await ask<RunResult>("run", (await currentTab()).id, byId<HTMLTextAreaElement>("goal").value);
  byId("checks").replaceChildren(
    ...result.checks.map(({ ok, part, evidence }) => item(`${ok ? "✓" : "✗"} ${part} — ${evidence}`)),
  );
  const reason = result.message ?? result.blockedReason ?? result.problem;
  return result.verified ? "Verified" : `Not verified${reason ? `: ${reason}` : ""}`;
}

async function showLoans(): Promise<void> {
  const rows = (await ask<Loan[]>("loans")).map(({ id, site, scope, expiresAt }) => {
    const revoke = Object.assign(document.createElement("button"), {
      textContent: "Revoke",
      ariaLabel: `Revoke ${site}`,
    });
    revoke.onclick = reporting(() => ask("revoke", id).then(() => `${site} is taken back.`));
    return item(
      `${site} (${scope}) until ${new Date(expiresAt).toLocaleTimeString([], { timeStyle: "short" })}`,
      revoke,
    );
  });
  byId("loans").replaceChildren(...(rows.length > 0 ? rows : [item("Nothing is lent.")]));
}

async function lend(): Promise<string> {
  const { url, cookieStoreId: from } = await currentTab();
  const terms = {
    domain: url.hostname,
    url: url.href,
    from,
    scope: byId<HTMLSelectElement>("scope").value,
    ttlMs: LOAN_MS,
  };
  const loan = await ask<Loan>("lend", { ...terms, local: url.hostname === "localhost" });
  return `${loan.site} is lent. Cookies copied: ${loan.copied}.`;
}

byId("run").onsubmit = reporting(run);
if (browser.contextualIdentities) {
  byId("lending").hidden = false;
  byId("lend").onsubmit = reporting(lend);
  browser.storage.local.onChanged.addListener(showLoans);
  showLoans();
}
