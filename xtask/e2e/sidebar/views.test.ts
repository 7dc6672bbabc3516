// The Loans and Run views, clicked through.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { startDesk } from "../../harness/desk.ts";
import { command, until } from "../../scripts/firefox.ts";
import { SESSION, startPortal } from "../../sites/portal.ts";

const [portal, desk] = [await startPortal(), await startDesk()];
after(() => desk.close().then(portal.close));
const GOAL = "What should be done?";
const badge = (text) =>
  until(
    `the badge "${text}"`,
    async () => (await desk.inside.evaluate(() => browser.action.getBadgeText({}))) === text,
  );
const accessible = async () => assert.deepEqual(await desk.flaws(), []);

async function visitInLoan(path) {
  const [{ tabId }] = await command(desk, "loans");
  await desk.inside.evaluate((tabId, url) => browser.tabs.update(tabId, { url }), tabId, portal.origin + path);
  await until(path, () =>
    desk.inside.evaluate(
      (id, path) => browser.tabs.get(id).then((tab) => tab.status === "complete" && tab.url.endsWith(path)),
      tabId,
      path,
    ),
  );
}

async function lend(scope) {
  await desk.tab.goto(`${portal.origin}/note`);
  await desk.tab.bringToFront();
  await desk.click("Loans");
  await desk.choose("Scope", scope);
  await desk.click("Lend this site");
  await desk.sees(/1 live loan/);
  await visitInLoan("/note");
}

test("both extensions pass web-ext lint", () => {
  for (const edition of ["foxpaw", "foxlend"]) {
    const lint = [
      "exec",
      "--loglevel=error",
      "--",
      "web-ext",
      "lint",
      "--output=json",
      `--source-dir=target/extension/${edition}`,
    ];
    assert.deepEqual(
      JSON.parse(execFileSync("npm", lint, { env: { ...process.env, NO_UPDATE_NOTIFIER: "1" } })).errors,
      [],
    );
  }
});

test("the views are reached by keyboard, and say what to do while they are empty", async () => {
  await desk.sees(/Open a site that you are signed in to/);
  await accessible();
  await desk.click("Loans");
  await desk.hands.press("ArrowLeft");
  await desk.sees(/With a model, you can word a chore/);
  await desk.hands.press("ArrowLeft");
  await desk.sees(/pages, writes, downloads and refusals will be listed/);
  await accessible();
  await desk.hands.press("ArrowLeft");
  await desk.sees(/Each run, sheet and job will be listed/);
  await accessible();
  await desk.hands.press("ArrowLeft");
  await desk.sees(/show it once/);
  await accessible();
  await desk.hands.press("ArrowLeft");
  await desk.sees(/pick a file with one row for each entry/);
  await accessible();
  await desk.hands.press("ArrowLeft");
  await desk.sees(/What should be done/);
  await desk.hands.press("Tab");
  await desk.hands.press(..."city: Oslo");
  await desk.hands.press("Tab");
  await desk.hands.press("Tab");
  await desk.hands.press("Enter");
  await desk.sees(/Open a web page in this window first/);
  await accessible();
});

test("a loan shows what it copies, what it blocks and when it changes", async () => {
  await desk.tab.goto(`${portal.origin}/login`);
  await desk.tab.goto(portal.origin);
  await desk.click("Loans");
  const offer = await desk.sees(/Lend portal.test[\s\S]*Copies 1 cookie\.[\s\S]*cdn.test assets only[\s\S]*WebRTC/);
  assert.ok(!offer.includes(SESSION));
  await accessible();
  await desk.click("cdn.test");
  await desk.click("Lend this site");
  await desk.sees(
    /1 live loan[\s\S]*14:5\d[\s\S]*May reach portal.test, \*.portal.test\.[\s\S]*Blocked hosts\s+cdn.test/,
  );
  await badge("1");
  await desk.click(`Allow assets: cdn.test:${portal.outside.port}`);
  await desk.sees(/load assets from cdn.test/);
  await visitInLoan("/leak");
  await desk.click(`thief.test:${portal.outside.port}`);
  assert.doesNotMatch(await desk.sees(/xmlhttprequest \/steal/), /balance/);
  await visitInLoan("/rotate");
  await desk.sees(/The site has changed the lent login/);
  await accessible();
  await desk.click(`Allow: thief.test:${portal.outside.port}`);
  await desk.sees(/now allowed/);
  await desk.click("Revoke portal.test");
  await desk.sees(/Nothing is lent/);
  await badge("");
});

test("a loan warns before it ends, and can be extended", async () => {
  await command(desk, "lend", { domain: "portal.test", url: portal.origin }, undefined, {
    scope: "read",
    minutes: 0.1,
  });
  await desk.sees(/This loan ends soon/);
  await desk.click("Extend portal.test");
  assert.doesNotMatch(await desk.sees(/15:0\d/), /ends soon/);
  await desk.click("Revoke all");
  await desk.sees(/Nothing is lent/);
});

test("a run is previewed, waits for an approval that is good once, and shows its proof as text", async () => {
  await desk.tab.goto(`${portal.origin}/note`);
  await desk.tab.bringToFront();
  await desk.click("Run");
  await desk.type(GOAL, "subject: <b>Hi</b>");
  await desk.click("Preview");
  await desk.sees(/Subject\s+<b>Hi<\/b>\s+Then “Send” is pressed/);
  assert.deepEqual(
    await desk.tab.evaluate(() => [Boolean(document.querySelector("foxpaw-marks")), document.forms[0].subject.value]),
    [true, ""],
  );
  await accessible();
  await desk.run();
  await desk.sees(/Press “Send” on portal.test:\d+\?\s+Subject\s+<b>Hi<\/b>/);
  await badge("!");
  const [{ id }] = await command(desk, "questions");
  await desk.reopenSidebar();
  await desk.sees(/Press “Send”[\s\S]*Type into “Subject”/);
  await accessible();
  assert.deepEqual(portal.posts(), []);
  await desk.click("Approve once");
  await desk.sees(/^Verified[\s\S]*Subject: <b>Hi<\/b>/m);
  await accessible();

  await desk.tab.goto(`${portal.origin}/note`);
  await desk.type(GOAL, "subject: <b>Hi</b>");
  await desk.run();
  await desk.sees(/Press “Send”/);
  await command(desk, "answer", id, true);
  await desk.click("Deny");
  await desk.sees(/Not verified: pressing "Send" was not approved/);
  await desk.run();
  await desk.sees(/Press “Send”/);
  await desk.click("Stop");
  assert.doesNotMatch(await desk.sees(/Not verified: you stopped it/), /Approve once/);
  assert.deepEqual(portal.posts(), ["subject=%3Cb%3EHi%3C%2Fb%3E"]);
});

test("a loan's scope binds the run", async () => {
  portal.visits.length = 0;
  for (const [scope, refusal] of [
    ["read", /Not verified: a read loan cannot fill/],
    ["fill", /Not verified: a fill loan cannot send/],
  ]) {
    await lend(scope);
    await desk.click("Run");
    await desk.choose("Where", (await command(desk, "loans"))[0].id);
    await desk.type(GOAL, "subject: Hello");
    await desk.run();
    await desk.sees(/Raise the loan/);
    await desk.click("Deny");
    await desk.sees(refusal);
    await desk.click("Loans");
    await desk.click("Revoke all");
    await desk.sees(/Nothing is lent/);
  }
  assert.deepEqual(portal.posts(), []);
});

test("the toolbar button opens the real sidebar, which follows the tab beside it", async () => {
  await desk.tab.bringToFront();
  await desk.hands.clickToolbarButton();
  const shown = () =>
    browser.extension.getViews({ type: "sidebar" })[0]?.document.body?.textContent.includes("Lend portal.test");
  await until("the sidebar", () => desk.inside.evaluate(shown));
});

test("a web page cannot message the background, even through a content script", async () => {
  assert.equal(await desk.tab.evaluate(() => typeof globalThis.browser?.runtime), "undefined");
  const answers = await desk.inside.evaluate(async () => {
    const [{ id: tabId }] = await browser.tabs.query({ url: "http://portal.test/*" });
    const func = () => browser.runtime.sendMessage({ name: "questions", args: [] }).then((answer) => typeof answer);
    return [(await browser.scripting.executeScript({ target: { tabId }, func }))[0].result, await func()];
  });
  assert.deepEqual(answers, ["undefined", "object"]);
});

test("foxpaw alone has two views, works in the dark, and asks for a missing permission", async (t) => {
  const own = await startDesk({
    edition: "foxpaw",
    dark: true,
    prefs: { "extensions.webextOptionalPermissionPrompts": false },
  });
  t.after(() => own.close());
  await own.tab.goto(`${portal.origin}/login`);
  await own.tab.goto(`${portal.origin}/pay`);
  assert.doesNotMatch(await own.sees(/Run\s+Sheet/), /Loans/);
  await own.inside.evaluate(() => browser.permissions.remove({ origins: ["<all_urls>"] }));
  await own.sees(/foxpaw has no access to websites/);
  assert.deepEqual(await own.flaws(), []);
  await own.click("Allow access to websites");
  await own.type(GOAL, "Pay the bill, amount: 5");
  await own.run();
  await own.sees(/This would spend money/);
  assert.ok(await own.inside.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches));
  assert.deepEqual(await own.flaws(), []);
  await own.click("Approve once");
  await own.sees(/^Verified/m);
  assert.deepEqual(await own.flaws(), []);
});
