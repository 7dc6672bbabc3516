// Lists, searches, filters and exports under a read loan, as an agent asks for them. The cases are model-written.

import { startAgent } from "../../harness/agent.ts";
import { type Desk, startDesk } from "../../harness/desk.ts";
import { oblige } from "../../harness/obliging.ts";
import { command, scratch } from "../../scripts/firefox.ts";
import { type Application, judge } from "./application.ts";
import { PASSWORD } from "./kit.ts";

/** A page, a goal on it if any, what must then show, and what must not. With no `shows`, the page is a file. */
type Read = [url: string, goal?: string, shows?: RegExp, hides?: RegExp];

const READS: Record<string, Read[]> = {
  django: [
    ["/admin/", "open Products", /Oak Bookshelf/],
    ["/admin/shop/product/", "search for Brass", /Brass Hook/, /Oak Bench/],
    ["/admin/shop/product/", "open Furniture", /Oak Bench/, /Oak Bookshelf/],
  ],
  dokuwiki: [
    ["/doku.php", "open Sitemap", /office_hours/],
    ["/doku.php", "search for holiday", /Fulltext results[\s\S]*Holiday Policy/],
    ["/doku.php?id=office_hours&do=export_raw"],
  ],
  gitea: [
    ["/ana/website", "open Issues", /Footer link/],
    ["/ana/website/issues", "search for logo", /[Ll]ogo/, /Footer link/],
    ["/ana/website/issues?state=closed", "", /Closed/, /Footer link/],
    ["/ana/website/archive/main.zip"],
  ],
  prefect: [
    ["/v2/dashboard", "open Variables", /batch_size_old/],
    ["/v2/variables", "search for old", /batch_size_old/, /batch_size(?!_)/],
    ["/v2/dashboard", "open Work pools", /nightly/],
    ["/v2/concurrency-limits", "", /mailer/],
  ],
};

/** Signs the user's own tab in. Each question must be answered by then. */
export async function signIn(desk: Desk, { base, signIn }: Application): Promise<void> {
  if (!signIn) return;
  await desk.tab.goto(base + signIn.url);
  const [tab] = await desk.inside.evaluate(() => browser.tabs.query({ url: "http://127.0.0.1/*" }));
  await command(desk, "run", tab?.id, `Sign in as ${signIn.user} with password ${PASSWORD}`);
}

/** Reads under two loans in turn. Gives whether all worked, with nothing stored, one question at most and then none. */
export async function readThrough(app: Application): Promise<boolean> {
  const desk = await startDesk();
  const asked = await oblige(desk);
  await desk.sees(/Agents can ask/);
  const agent = await startAgent(desk.home, ["--downloads", scratch()]);
  try {
    await signIn(desk, app);
    const reads = READS[app.name] ?? [];
    const [before] = [app.state(), await asked()];
    let [hasWorked, left, { tab, loan }]: [boolean, number, Record<string, unknown>] = [true, 0, {}];
    for (const [at, [path, goal, shows, hides]] of [...reads, ...reads].entries()) {
      const url = app.base + path;
      if (at % reads.length === 0) {
        if (loan) await agent.use("return_loan", { loan });
        ({ tab, loan } = await agent.use("request_loan", { site: url, scope: "read" }));
        left = at === 0 ? 1 : 0;
      }
      async function attempt(): Promise<string> {
        if (!shows) return Number((await agent.use("download", { tab, url })).bytes) > 0 ? "" : "an empty file";
        const result = await agent.use(goal ? "run_task" : "open", { tab, url, ...(goal && { goal }) });
        if (goal && !result.verified) return JSON.stringify([result.blockedReason, result.message, result.checks]);
        const text = String((await agent.use("read_page", { tab })).page);
        return shows.test(text) && !hides?.test(text) ? "" : `the page shows ${text}`;
      }
      const [fault, questions] = [await attempt().catch(String), (await asked()).filter(({ kind }) => kind !== "loan")];
      left -= questions.length;
      const about = questions.map((own) =>
        own.kind === "write" ? own.writes.map(({ method, url }) => `${method} ${url}`).join(" + ") : own.kind,
      );
      console.log(`- ${path} ${goal ?? "(a file)"}: ${fault || "works"}; questions: ${about.join(", ") || "none"}`);
      hasWorked &&= !fault && left >= 0 && questions.every(({ kind }) => kind === "write");
    }
    return hasWorked && judge(before, app.state()).wrong.length === 0;
  } finally {
    await agent.client.close();
    await desk.close();
  }
}
