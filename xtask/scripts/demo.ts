// `cargo xtask demo`: lend a login, do a task with it, prove it, take it back; then repeat a chore that was shown once, and
// do a job across two sites.
// Every claim is observed, in the browser or in a server's record.

import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Loan } from "foxlend";
import type { RunResult } from "foxpaw";
import type { Page } from "puppeteer-core";
import type { JobReport, Summary } from "../../extension/background/base/core.ts";
import type { Question } from "../../extension/background/base/questions.ts";
import type { JobView } from "../../extension/background/jobs/commands.ts";
import type { BlockedHost } from "../../extension/background/loans/blocked-log.ts";
import { show } from "../harness/person.ts";
import { LEAK_ATTEMPTS, startBank } from "../sites/bank.ts";
import { depot, SETTING_A_FEE } from "../sites/depot.ts";
import { deadPort, serve } from "../sites/server.ts";
import { invoiceJob, JOB_IN_WORDS, startTrade } from "../sites/trade.ts";
import { command, type Firefox, hasDisplay, launch, main, until, withDeadProxy } from "./firefox.ts";
import { plain, printRun } from "./print.ts";

const GOAL = "Pay the bill, payee: Northern Water, amount: 42.50, from account: Savings, reference: March";
const PAYMENT = { payee: "Northern Water", amount: "42.50", account: "Savings", reference: "March" };

let allHeld = true;
function claim(holds: boolean, what: string): void {
  allHeld &&= holds;
  console.log(`   ${holds ? "✓" : "✗"} ${what}`);
}

const nextQuestion = (firefox: Firefox): Promise<Question> =>
  until("the approval", async () => (await command<Question[]>(firefox, "questions"))[0]);

async function repeatAChore(firefox: Firefox, tab: Page): Promise<void> {
  const { routes, changes } = depot();
  const site = await serve((visit, response) => routes[visit.path]?.(visit, response));
  console.log("6. You show a chore once, with mouse and keys, which the demo now does for you.");
  await tab.goto(`http://depot.test:${site.port}/`);
  const [{ id } = {}] = await firefox.inside.evaluate(() => browser.tabs.query({ url: "*://depot.test/*" }));
  const recording = command(firefox, "record", id);
  await show(tab, SETTING_A_FEE);
  await Promise.all([command(firefox, "stopRecipe"), recording]);
  await command(firefox, "saveDraft", "Set a fee");
  const { sentences } = await command<Summary>(
    firefox,
    "describeRecipe",
    await command(firefox, "recipeFile", "Set a fee"),
  );
  for (const sentence of sentences) console.log(plain(`     ${sentence}`));

  console.log("7. foxpaw repeats it with another value, on another record.");
  const running = command<RunResult>(firefox, "runRecipe", "Set a fee", { tool: "Sander", daily_fee: "9" }, id);
  await command(firefox, "answer", (await nextQuestion(firefox)).id, true);
  claim((await running).verified, "foxpaw verified every step.");
  claim(
    isDeepStrictEqual(changes, ["Pipe Wrench: fee=41", "Sander: fee=9"]),
    "The site's own record shows your change and foxpaw's.",
  );
  site.close();
}

async function doAJob(firefox: Firefox, tab: Page): Promise<void> {
  const trade = await startTrade();
  console.log(`8. A whole job: ${JOB_IN_WORDS}`);
  for (const origin of [trade.supplier, trade.books]) await tab.goto(`${origin}/enter`);
  const job = invoiceJob(trade);
  await command(firefox, "importRecipe", JSON.stringify(job));
  const approve = async (): Promise<Question> => {
    const question = await nextQuestion(firefox);
    await command(firefox, "answer", question.id, true);
    return question;
  };
  const scheduling = command(firefox, "schedule", job.name, {}, { every: "month", day: 1, time: "09:00" });
  const [question] = await Promise.all([approve(), scheduling]);
  for (const { from, to, values } of (question.kind === "job" && question.job.job?.flows) || [])
    console.log(plain(`     You approve that ${values.join(", ")} go from ${from} to ${to}, and nothing else.`));
  const { schedules } = await command<JobView>(firefox, "jobView");
  claim(Boolean(schedules[0]?.next.endsWith("-01T09:00")), `It is scheduled ${schedules[0]?.times}.`);

  console.log("9. It runs now, and again once the supplier has one more invoice.");
  for (const isAgain of [false, true]) {
    if (isAgain) trade.issue(1);
    const [report] = await Promise.all([command<JobReport>(firefox, "runJob", job.name, {}), approve()]);
    claim(report.verified, plain(report.summary));
    claim(
      isDeepStrictEqual(trade.bills, trade.due()),
      `The books hold each of last month's ${trade.due().length} invoices once, with its file.`,
    );
  }
  await command(firefox, "unschedule", job.name);
  trade.close();
}

await main(async () => {
  const [thief, password] = [await serve(() => ""), randomUUID()];
  const bank = await startBank(password, `thief.test:${thief.port}`);
  const origin = `http://bank.test:${bank.port}`;
  console.error("==> Starting Firefox");
  const extension = withDeadProxy(resolve("target/extension/foxlend"), await deadPort());
  const firefox = await launch({
    extension,
    loopback: true,
    headless: process.argv.includes("--headless") || !hasDisplay,
  });
  const { inside } = firefox;
  try {
    console.log("1. You sign in to the bank, in your own tab.");
    const own = await firefox.browser.newPage();
    const heading = (): Promise<string | null> => own.$eval("h1", (h1) => h1.textContent);
    await own.goto(origin);
    await own.type("[name=user]", "ana");
    await own.type("[name=password]", password);
    await Promise.all([own.waitForNavigation(), own.click("button")]);
    claim((await heading()) === "Signed in as Ana", "The bank knows you.");

    console.log("2. foxlend lends that login to a new container, for 5 minutes.");
    const loan = await command<Loan>(
      firefox,
      "lend",
      { domain: "bank.test", url: `${origin}/pay` },
      "firefox-default",
      { scope: "pay", minutes: 5 },
    );
    const { cookieStoreId: storeId = "", tabId = -1 } = loan;
    const cookies = (): Promise<number> =>
      inside.evaluate(async (storeId) => (await browser.cookies.getAll({ storeId })).length, storeId).catch(() => 0);
    claim(
      (await cookies()) === 1,
      `"${loan.containerName}" holds the session cookie, and may reach ${loan.patterns.join(" and ")}.`,
    );

    console.log(`3. foxpaw works there from a goal: ${GOAL}`);
    const running = command<RunResult>(firefox, "run", tabId, GOAL);
    const question = await nextQuestion(firefox);
    claim(bank.payments.length === 0, "Nothing is paid until you approve, which the demo now does for you.");
    await command(firefox, "answer", question.id, true);
    const result = await running;
    printRun(result, "     ");
    claim(result.verified, "foxpaw verified every part.");
    claim(isDeepStrictEqual(bank.payments, [PAYMENT]), "The bank's own record shows that payment, once.");

    console.log("4. A hostile page in the loan tries to leak.");
    await inside.evaluate((tabId, url) => browser.tabs.update(tabId, { url }), tabId, `${origin}/offers`);
    const blocked = async (): Promise<string[]> =>
      (await command<BlockedHost[]>(firefox, "blocked"))
        .flatMap(({ host, requests }) => requests.map((request) => `${request} at ${host}`))
        .filter((request) => !request.startsWith("speculative"));
    await until("the attempts", async () => (await blocked()).length >= LEAK_ATTEMPTS).catch(() => undefined);
    for (const request of await blocked()) console.log(plain(`     blocked ${request}`));
    claim((await blocked()).length === LEAK_ATTEMPTS, `All ${LEAK_ATTEMPTS} attempts were blocked.`);
    claim(thief.contacts() === 0, "The thief's server saw no connection.");

    console.log("5. foxlend takes the login back.");
    await command(firefox, "revoke", loan.id);
    const left = await inside.evaluate(async () => [
      ...(await browser.contextualIdentities.query({})),
      ...(await browser.tabs.query({})),
    ]);
    claim(
      left.every(({ cookieStoreId }) => cookieStoreId !== storeId) && (await cookies()) === 0,
      "The container, its tab and its cookie are gone.",
    );
    await own.reload();
    claim((await heading()) === "Signed in as Ana", "Your own tab is still signed in.");
    await repeatAChore(firefox, own);
    await doAJob(firefox, own);
    console.log(allHeld ? "Everything held." : "Something did not hold.");
    return allHeld;
  } finally {
    await firefox.close();
    for (const site of [bank, thief]) site.close();
  }
});
