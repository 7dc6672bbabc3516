// What a loan's scope lets an agent do, whatever the page's buttons say, and what the user is shown of it.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startDesk } from "../../harness/desk.ts";
import { answer, connect, refOf } from "../../harness/errands.ts";
import { command, scratch, until } from "../../scripts/firefox.ts";
import { startPortal } from "../../sites/portal.ts";

const [portal, downloads, unwanted] = [await startPortal(), scratch(), scratch()];
const prefs = {
  "browser.download.folderList": 2,
  "browser.download.dir": unwanted,
};
const desk = await startDesk({ prefs });
after(() => desk.close().then(portal.close));
const at = (path) => portal.origin + path;
await desk.tab.goto(at("/login"));
await desk.sees(/Agents can ask for a loan/);
beforeEach(() => portal.visits.splice(0));

async function borrowing(t, scope, path = "/") {
  const agent = await connect(t, desk, ["--downloads", downloads]);
  const { loan, tab } = await answer(desk, ["Lend"], agent.use("request_loan", { site: at(path), scope }));
  const act = async (label, op, value) =>
    agent.use("act", { tab, op, value, ref: refOf(await agent.use("snapshot", { tab }), label) });
  return { agent, loan, tab, act, run: (goal, path) => agent.use("run_task", { tab, goal, url: path && at(path) }) };
}

async function picture(name) {
  assert.deepEqual(await desk.flaws(), []);
  if (process.env.PICTURES) writeFileSync(join(process.env.PICTURES, `${name}.png`), await desk.picture());
}

test("a read loan searches and follows links with no question", async (t) => {
  const { run, act } = await borrowing(t, "read");
  assert.match((await run("open Write a note")).url, /\/note$/);
  const found = await run("search for lamp", "/find");
  assert.deepEqual([found.verified, found.metrics.approvals, found.url], [true, 0, at("/found?q=lamp")]);
  await run("open Write a note", "/find");
  await act("Search", "type", "desk");
  await act("Search", "enter");
  assert.equal(portal.visits.findLast(({ path }) => path === "/found").query.get("q"), "desk");
});

test("a read loan presses neither Add nor Close, and a link's script does not run", async (t) => {
  const { act } = await borrowing(t, "read", "/profile");
  for (const label of ["Add", "Close"]) await assert.rejects(act(label, "click"), /a read loan cannot .*request_loan/);
  assert.match((await act("Favourites", "click")).page, /Subject/);
  assert.deepEqual(portal.posts(), []);
});

test("under fill, a field that saves itself and a link that posts are held, and a menu's command is refused", async (t) => {
  const { agent, act, run } = await borrowing(t, "fill", "/profile");
  const starring = act("Favourites", "click");
  await desk.sees(/Let a request that may write go to portal.test:\d+\?[\s\S]*POST \/done\s+After\s+Favourites/);
  await picture("held");
  const { ok, refusal, receipts } = await answer(desk, ["Deny"], starring);
  assert.deepEqual([ok, refusal, receipts.map(({ reason }) => reason)], [false, "blocked", ["denied"]]);
  const typed = await answer(desk, ["Deny"], run("nickname: Bo"));
  assert.deepEqual([typed.verified, typed.delivery, typed.receipts[0].sent], [false, "unsent", false]);
  await assert.rejects(act("Options", "select", "Delete account"), /a fill loan cannot send/);
  assert.deepEqual([portal.posts(), (await agent.use("blocked")).writes.length], [[], 2]);
});

test("a menu's command is pressed once it is approved", async (t) => {
  const { act } = await borrowing(t, "submit", "/profile");
  const choosing = act("Options", "select", "Delete account");
  await desk.sees(/Press “Delete account in Options”[\s\S]*This would delete/);
  assert.deepEqual(portal.posts(), []);
  await answer(desk, ["Approve once"], choosing);
  assert.deepEqual(portal.posts(), ["deleted"]);
});

test("a run asks for the scope that it needs, and its result has the receipt", async (t) => {
  const { agent, run } = await borrowing(t, "read", "/transfer");
  const task = run("IBAN: DE89370400440532013000");
  await desk.sees(/Raise the loan of portal.test:\d+ from read to fill\?/);
  await picture("raise");
  await answer(desk, ["Raise", "Raise"], Promise.resolve());
  await desk.sees(/Press “Send”.*\s+IBAN\s+DE89370400440532013000/);
  const { verified, delivery, receipts } = await answer(desk, ["Approve once"], task);
  assert.deepEqual(
    [verified, delivery, receipts.map(({ method, url, status, reason }) => [method, url, status, reason])],
    [true, "sent", [["POST", at("/done"), 200, "approved"]]],
  );
  assert.equal((await agent.use("list_loans")).loans[0].scope, "submit");
});

test("the agent asks for a scope, the user sets one, and the gate has the last word", async (t) => {
  const { agent, loan, act } = await borrowing(t, "read", "/note");
  const asking = () => agent.use("request_loan", { loan, scope: "submit" });
  await assert.rejects(answer(desk, ["Deny"], asking()), /did not approve/);
  assert.equal((await answer(desk, ["Raise"], asking())).scope, "submit");
  await desk.choose("Its scope", "fill");
  await desk.sees(/fill in forms without sending them\. May reach/);
  await picture("loan");
  await assert.rejects(act("Send", "click"), /a fill loan cannot send/);
  assert.equal((await act("Subject", "type", "Hi")).ok, true);
  const scopes = await desk.inside.evaluate(async () => {
    const { foxgate } = await browser.storage.local.get("foxgate");
    await browser.storage.local.set({ foxgate: { ...foxgate, grants: [] } });
    return foxgate.grants.map(({ scope }) => scope);
  });
  assert.deepEqual(scopes.sort(), ["fill", "read"]);
  await assert.rejects(act("Subject", "type", "Ho"), /the gate does not allow it/);
});

test("a card that is split over four fields needs the scope pay", async (t) => {
  const { act } = await borrowing(t, "submit", "/card");
  await assert.rejects(act("Continue", "click"), /a submit loan cannot pay/);
});

test("an agent can neither read nor send a login that Firefox has filled in", async (t) => {
  await desk.hands.saveLogin(portal.origin, "ana.ruiz", "saved-secret");
  await desk.tab.goto(at("/sign-in"));
  // Firefox fills only a page that is in view.
  await desk.tab.bringToFront();
  await until("Firefox's own filling", () =>
    desk.tab.$eval("[type=password]", ({ value }) => value === "saved-secret"),
  );
  const agent = await connect(t, desk, []);
  const opened = await agent.use("open", { url: at("/sign-in") });
  const { tab } = opened;
  await desk.inside.evaluate((tab) => browser.tabs.update(tab, { active: true }), tab);
  await sleep(1000);
  assert.doesNotMatch(opened.page + (await agent.use("snapshot", { tab })).page, /ana\.ruiz|•/);
  await answer(desk, ["Approve once"], agent.use("act", { tab, op: "click", ref: refOf(opened, "Sign in") }));
  assert.deepEqual(portal.posts(), ["user=&password="]);
});

test("the record shows pages, writes, downloads and refusals after the loan, and can be exported and cleared", async (t) => {
  await command(desk, "clearActivity");
  const { agent, loan, tab, act, run } = await borrowing(t, "submit");
  await agent.use("download", { tab, url: at("/bill.pdf") });
  await answer(desk, ["Approve once"], run("subject: Private words", "/note?token=hidden"));
  await agent.use("open", { tab, url: at("/profile") });
  await answer(desk, ["Always"], act("Nickname", "type", "Bo"));
  await act("Nickname", "type", "Cy");
  assert.deepEqual(portal.posts().slice(1), ["nick=Bo", "nick=Cy"]);
  await agent.use("open", { tab, url: at("/save") });
  await desk.click("Activity");
  await desk.sees(/Kept a page from saving a file/);
  await until("an empty folder", () => readdirSync(unwanted).length === 0);
  await agent.use("return_loan", { loan });
  const shown = await desk.sees(/ended · held by “Test agent”\s+\d+ pages, 3 writes, 1 download, \d+ refusals?/);
  assert.match(shown, /Sent a write after “Send”, as you approved the press; the site answered HTTP 200/);
  assert.match(shown, /until 7 days after/);
  await picture("activity");
  const csv = await command(desk, "exportActivity");
  assert.match(csv, /"Test agent","download","Downloaded a file of 200\d kB","portal.test:\d+\/bill.pdf"/);
  assert.doesNotMatch(shown + csv, /Private words|hidden|nick=/);

  for (const button of ["Remove POST /done", "Clear", "Clear every record"]) await desk.click(button);
  await desk.sees(/will be listed here/);
  const keys = await desk.inside.evaluate(() => browser.storage.local.getKeys());
  assert.deepEqual([await command(desk, "rules"), keys.filter((key) => key.startsWith("activity"))], [[], []]);
});
