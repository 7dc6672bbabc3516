// `cargo xtask screenshots`: the README's pictures of the sidebar, from real use.

import { mkdirSync, writeFileSync } from "node:fs";
import type { Loan } from "foxlend";
import { type Desk, savingTo, startDesk } from "../harness/desk.ts";
import { show } from "../harness/person.ts";
import { startClub } from "../sites/club.ts";
import { depot, SETTING_A_FEE } from "../sites/depot.ts";
import { startPortal } from "../sites/portal.ts";
import { serve } from "../sites/server.ts";
import { invoiceJob, startTrade } from "../sites/trade.ts";
import { command, main, scratch } from "./firefox.ts";

const [club, portal] = [await startClub(), await startPortal()];
const form = `http://club.test:${club.port}/new`;
const save = async (desk: Desk, name: string): Promise<void> =>
  writeFileSync(`docs/images/${name}.png`, await desk.picture());

async function recipe(desk: Desk): Promise<void> {
  const { routes } = depot();
  const site = await serve((visit, response) => routes[visit.path]?.(visit, response));
  await desk.tab.goto(`http://depot.test:${site.port}/`);
  for (const button of ["Recipes", "Record a chore"]) await desk.click(button);
  await show(desk.tab, SETTING_A_FEE);
  await desk.click("Stop recording");
  await desk.type("The recipe's name", "Set a tool's fee");
  await save(desk, "recipe");
  site.close();
}

async function loans(desk: Desk): Promise<void> {
  await desk.tab.goto(`${portal.origin}/login`);
  await desk.tab.goto(portal.origin);
  await desk.sees(/cdn.test/);
  await desk.click("Lend this site");
  await desk.sees(/1 live loan/);
  const [{ tabId = -1 } = {}] = await command<Loan[]>(desk, "loans");
  await desk.inside.evaluate((tabId, url) => browser.tabs.update(tabId, { url }), tabId, `${portal.origin}/leak`);
  await desk.tab.bringToFront();
  await desk.sees(/Lend portal.test[\s\S]*cdn.test[\s\S]*thief.test/);
  await save(desk, "loans");
}

async function run(desk: Desk): Promise<void> {
  await desk.tab.goto(form);
  await desk.click("Run");
  await desk.type("What should be done?", "name: Ana Ruiz, postcode: 01234, plan: Senior, fee: 12.50");
  await desk.run();
  await desk.click("Approve once");
  await desk.sees(/Press “Add member”/);
  await desk.inside.waitForSelector(".question .primary:enabled");
  await save(desk, "run");
  await desk.click("Approve once");
  await desk.sees(/^Verified/m);
}

async function sheet(desk: Desk): Promise<void> {
  await desk.tab.goto(form);
  await desk.click("Sheet");
  const rows = ["Ana Ruiz", "Bo Lind", "Cy Okafor", "Di Novak", "Ed Sato"].map(
    (name, at) => `${name};${at === 2 ? "Gold" : "Senior"};${at + 10},50`,
  );
  await desk.pickFile("A CSV, TSV or XLSX file", "members.csv", ["Name;Plan;Fee", ...rows].join("\n"));
  for (const button of ["Confirm", "Try one row", "Approve once"]) await desk.click(button);
  await desk.sees(/Press “Add member”/);
  for (const button of ["Approve once", "Send the other…", "Approve all"]) await desk.click(button);
  await desk.sees(/4 sent · 1 failed/);
  await desk.inside.waitForSelector("#Sheet .small button:enabled");
  await save(desk, "sheet");
}

/** A job's approval and its result, side by side. */
async function job(desk: Desk): Promise<void> {
  const trade = await startTrade();
  for (const origin of [trade.supplier, trade.books]) await desk.tab.goto(`${origin}/enter`);
  await command(desk, "importRecipe", JSON.stringify(invoiceJob(trade)));
  for (const button of ["Recipes", "Run Enter invoices"]) await desk.click(button);
  await desk.inside.waitForSelector(".question .primary:enabled");
  const approval = await desk.picture();
  const bottom = await desk.inside.$eval(".question", (own) => own.getBoundingClientRect().bottom + scrollY);
  await desk.click("Approve the job");
  await desk.sees(/Verified. Rows: 3 done/, 60_000);
  await desk.click("3 rows done");
  const halves = [approval, await desk.picture()].map(
    (own) => `<img src="data:image/png;base64,${Buffer.from(own).toString("base64")}" style="border: 1px solid #bbb">`,
  );
  await desk.tab.setContent(
    `<p style="display: flex; gap: 24px; width: max-content; height: ${2 * bottom + 20}px; overflow: hidden; align-items: start">${halves.join("")}`,
  );
  await desk.tab.bringToFront();
  await (await desk.tab.$("p"))?.screenshot({ path: "docs/images/job.png" });
  trade.close();
}

await main(async () => {
  mkdirSync("docs/images", { recursive: true });
  for (const scene of [recipe, loans, run, sheet, job]) {
    const prefs = savingTo(scratch());
    const desk = await startDesk({ dark: scene === run, prefs });
    await scene(desk).finally(desk.close);
  }
  for (const site of [club, portal]) site.close();
  return true;
});
