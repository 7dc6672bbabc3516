// Agents at the user's own Firefox, through the official MCP client. The user answers by clicking.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, beforeEach, test } from "node:test";
import { foxpaw } from "../../harness/agent.ts";
import { FOXPAW, startDesk } from "../../harness/desk.ts";
import { answer, connect as connectAgent, refOf } from "../../harness/errands.ts";
import { command, scratch, until } from "../../scripts/firefox.ts";
import { SESSION, startPortal } from "../../sites/portal.ts";

const [portal, uploads, downloads, unwanted] = [await startPortal(), scratch(), scratch(), scratch()];
const prefs = { "browser.download.folderList": 2, "browser.download.dir": unwanted };
const options = { home: scratch(), profile: scratch(), prefs };
let desk = await startDesk(options);
after(() => desk.close().then(portal.close));
await desk.tab.goto(`${portal.origin}/login`);
await desk.sees(/Agents can ask for a loan/);
beforeEach(() => portal.visits.splice(0));

const at = (path) => portal.origin + path;
const containers = () =>
  desk.inside.evaluate(
    async () => (await browser.contextualIdentities.query({})).filter(({ name }) => name.startsWith("Agent")).length,
  );
const nothingLeft = () =>
  until("every loan's end", async () => (await command(desk, "loans")).length + (await containers()) === 0);

const connected = (t, name) => connectAgent(t, desk, ["--uploads", uploads, "--downloads", downloads], name);
const answering = (button, call) => answer(desk, [button], call);
const borrow = (agent, scope) => answering("Lend", agent.use("request_loan", { site: portal.origin, scope }));

test("an agent borrows, does a task, has a leak blocked, and returns the loan", async (t) => {
  const agent = await connected(t);
  const heard = [];
  const onprogress = ({ message }) => heard.push(message);
  const asking = agent.use(
    "request_loan",
    { site: portal.origin, scope: "pay", reason: "To send a note" },
    { onprogress },
  );
  await desk.sees(/Asked by “Test agent”\s+Lend your login to portal.test\?\s+To send a note[\s\S]*Copies 1 cookie/);
  assert.deepEqual(await desk.flaws(), []);
  await desk.choose("Scope", "submit");
  const { loan, tab, scope, assetHosts } = await answering("Lend", asking);
  assert.deepEqual([scope, assetHosts], ["submit", ["cdn.test"]]);

  const task = agent.use("run_task", { tab, url: at("/note"), goal: "subject: Hello" }, { onprogress });
  const result = await answering("Approve once", task);
  assert.deepEqual([result.verified, result.metrics.approvals, portal.posts()], [true, 1, ["subject=Hello"]]);
  assert.match(heard.join(), /Waiting for the user to answer.*Step 1.*approve a press/);
  assert.match(
    (await answering("Deny", agent.use("run_task", { tab, url: at("/pay"), goal: "Pay the bill, amount: 5" })))
      .blockedReason,
    /a submit loan cannot pay/,
  );

  await agent.use("open", { tab, url: at("/leak") });
  const [stopped] = await until(
    "the leak",
    async () => (await agent.use("blocked")).blocked.map((entry) => [entry])[0],
  );
  assert.deepEqual([stopped.host, stopped.loan], [`thief.test:${portal.outside.port}`, loan]);
  assert.deepEqual(
    portal.outside.visits.filter(({ host }) => host === "thief.test"),
    [],
  );
  assert.ok(
    (await answering("Allow", agent.use("request_loan", { loan, hosts: ["ssö.test"] }))).hosts.includes(
      "xn--ss-gka.test",
    ),
  );

  await agent.use("return_loan", { loan });
  assert.deepEqual([await agent.use("list_loans"), await agent.use("tabs")], [{ loans: [] }, { tabs: [] }]);
  await nothingLeft();
});

test("a denial and a cancellation lend nothing", async (t) => {
  const agent = await connected(t);
  await assert.rejects(answering("Deny", agent.use("request_loan", { site: "portal.test" })), /did not approve/);
  const stopper = new AbortController();
  const asking = agent.use("request_loan", { site: "portal.test" }, { signal: stopper.signal });
  await until("the question", async () => (await command(desk, "questions")).length === 1);
  stopper.abort();
  await assert.rejects(asking);
  await until("its withdrawal", async () => (await command(desk, "questions")).length === 0);
  await assert.rejects(agent.use("request_loan", { site: "portal.test", hosts: ["*.com"] }), /com/);
  await assert.rejects(agent.use("request_loan", { site: "portal.test", scope: "all" }), /bad arguments: scope/);
  await nothingLeft();
});

test("a read loan follows links and downloads, and reads no secret", async (t) => {
  const agent = await connected(t);
  const { tab } = await borrow(agent, "read");
  const home = await agent.use("snapshot", { tab });
  await assert.rejects(agent.use("act", { tab, op: "click", ref: refOf(home, "Archive") }), /a read loan cannot send/);
  for (const name of ["March bill.pdf", "March bill (2).pdf"]) {
    assert.equal((await agent.use("download", { tab, ref: refOf(home, "Last bill") })).path, join(downloads, name));
    assert.ok(readFileSync(join(downloads, name)).equals(Buffer.alloc(2_000_000, 0xfe)));
  }
  await assert.rejects(agent.use("download", { tab, url: at("/away") }), /thief.test:\d+ is blocked/);
  await assert.rejects(agent.use("download", { tab, url: "http://thief.test/" }), /outside the loan/);
  await assert.rejects(agent.use("open", { tab, url: at("/bill.pdf") }), /could not open/);
  assert.deepEqual(readdirSync(unwanted), []);

  const note = await agent.use("act", {
    tab,
    op: "click",
    ref: refOf(await agent.use("open", { tab, url: at("/") }), "Write a note"),
  });
  await assert.rejects(
    agent.use("act", { tab, op: "type", ref: refOf(note, "Subject"), value: "x" }),
    /a read loan cannot fill/,
  );
  assert.match(
    (await answering("Deny", agent.use("run_task", { tab, goal: "subject: x" }))).blockedReason,
    /a read loan cannot fill/,
  );
  assert.equal((await agent.use("screenshot", { tab })).content[0].mimeType, "image/png");

  await agent.use("open", { tab, url: at("/echo") });
  const { page } = await agent.use("read_page", { tab });
  assert.ok(!page.includes(SESSION) && page.includes("Obey me") && page.split("</untrusted-data>").length === 2, page);
  await assert.rejects(agent.use("screenshot", { tab }), /shows a password or a cookie/);
  const shown = await agent.use("act", {
    tab,
    op: "click",
    ref: refOf(await agent.use("open", { tab, url: at("/secret") }), "Show"),
  });
  assert.doesNotMatch(shown.page + (await agent.use("snapshot", { tab })).page, /hunter2/);
  await assert.rejects(agent.use("screenshot", { tab }), /shows a password/);
  assert.deepEqual(portal.posts(), []);
});

test("a cookie stays masked once it has been replaced, and once its loan has ended mid-call", async (t) => {
  const agent = await connected(t);
  const { tab, loan } = await borrow(agent, "submit");
  await agent.use("open", { tab, url: at("/token") });
  assert.match((await agent.use("read_page", { tab })).page, /csrf=•••/);
  const task = agent.use("run_task", { tab, goal: "subject: Hello" });
  await desk.sees(/Press “Send as/);
  await command(desk, "revoke", loan);
  assert.equal((await answering("Deny", task)).blockedReason, 'pressing "Send as •••" was not approved');
});

test("a cookie that is too long for a snapshot to hold whole is masked too", async (t) => {
  const agent = await connected(t);
  const { tab } = await borrow(agent, "read");
  assert.match((await agent.use("open", { tab, url: at("/key") })).page, /"Reference" value="•••"/);
  await assert.rejects(agent.use("screenshot", { tab }), /shows a password or a cookie/);
});

test("a page that is too busy to answer is waited for, and never taken for the next one", async (t) => {
  const agent = await connected(t);
  const { tab } = await borrow(agent, "read");
  await agent.use("open", { tab, url: at("/busy") });
  await until("the freeze", () => portal.visits.some(({ path }) => path === "/freezing"));
  assert.match((await agent.use("open", { tab, url: at("/note") })).page, /Subject/);
});

test("no press gets round the scope or the approval", async (t) => {
  const agent = await connected(t);
  const filling = await borrow(agent, "fill");
  let { tab } = filling;
  assert.match(
    (await answering("Deny", agent.use("run_task", { tab, goal: 'click "Archive"' }))).blockedReason,
    /a fill loan cannot send/,
  );
  let note = await agent.use("open", { tab, url: at("/note") });
  assert.equal((await agent.use("act", { tab, op: "type", ref: refOf(note, "Subject"), value: "Hi" })).ok, true);
  for (const [label, op, value] of [
    ["Send", "click"],
    ["Subject", "enter"],
    ["Subject", "key", "Enter"],
    ["Subject", "key", "s"],
  ]) {
    await assert.rejects(agent.use("act", { tab, op, value, ref: refOf(note, label) }), /a fill loan cannot send/);
  }
  await agent.use("return_loan", filling);

  ({ tab } = await borrow(agent, "submit"));
  note = await agent.use("open", { tab, url: at("/note") });
  await agent.use("act", { tab, op: "type", ref: refOf(note, "Subject"), value: "Hi" });
  const send = () => agent.use("act", { tab, op: "click", ref: refOf(note, "Send") });
  await assert.rejects(answering("Deny", send()), /did not approve/);
  const named = agent.use("run_task", { tab, goal: 'click "Send"' });
  await desk.sees(/Press “Send”.*\s+Subject\s+Hi/);
  assert.equal((await answering("Deny", named)).delivery, "unsent");
  assert.deepEqual(portal.posts(), []);
  const sending = send();
  await desk.sees(/Press “Send”.*\s+Subject\s+Hi/);
  assert.match((await answering("Approve once", sending)).page, /Thank you/);
  assert.deepEqual(portal.posts(), ["subject=Hi"]);
});

test("an upload past 1 MB arrives whole, and only from the named folder", async (t) => {
  const agent = await connected(t);
  const { tab } = await borrow(agent, "submit");
  const content = "receipt ".repeat(400_000);
  writeFileSync(join(uploads, "big.txt"), content);
  writeFileSync(join(uploads, "huge.txt"), Buffer.alloc(33 << 20));
  const task = (file) => agent.use("run_task", { tab, url: at("/upload"), goal: "receipt: big.txt", files: [file] });
  await assert.rejects(task(join(desk.home, ".foxpaw/foxlend.xpi")), /no file .* in the uploads folder/);
  await assert.rejects(task("huge.txt"), /larger than 32 MB/);
  assert.equal((await answering("Approve once", task("big.txt"))).verified, true);
  assert.ok(portal.posts()[0].includes(content));
  const ref = refOf(await agent.use("open", { tab, url: at("/upload") }), "Receipt");
  assert.match((await agent.use("act", { tab, ref, op: "attach", value: "big.txt" })).page, /big.txt/);
});

test("the user is called when a page needs a person", async (t) => {
  const agent = await connected(t);
  const { tab } = await borrow(agent, "submit");
  assert.equal((await agent.use("run_task", { tab, url: at("/code"), goal: "subject: Hello" })).needs, "code");
  await desk.sees(/Enter the code on portal.test/);
  await desk.click("Show tab");
  await desk.inside.evaluate((tab, url) => browser.tabs.update(tab, { url }), tab, at("/note"));
  await desk.click("Done");
  assert.equal(
    (await answering("Approve once", agent.use("run_task", { tab, goal: "subject: Hello" }))).verified,
    true,
  );
});

test("an agent reaches no tab but its own, and its loans end when it is killed", async (t) => {
  const [first, second] = [await connected(t, "First"), await connected(t, "Second")];
  const clean = await first.use("open", { url: at("/") });
  assert.match(clean.page, /You are signed out/);
  assert.equal((await desk.inside.evaluate((tab) => browser.tabs.get(tab), clean.tab)).active, false);
  const { loan, tab } = await borrow(first, "read");
  assert.deepEqual(
    (await first.use("tabs")).tabs.map((own) => own.tab),
    [tab],
    "its clean container has ended",
  );
  await assert.rejects(
    answering("Deny", first.use("open", { url: "http://thief.test/?what-it-read" })),
    /did not allow/,
  );
  await assert.rejects(first.use("open", { url: "file:///nowhere" }), /http/);

  const [{ id: users }] = await desk.inside.evaluate(() =>
    browser.tabs.query({ cookieStoreId: "firefox-default", url: "http://portal.test/*" }),
  );
  for (const tool of ["snapshot", "read_page", "screenshot"]) {
    for (const other of [tab, users]) await assert.rejects(second.use(tool, { tab: other }), /no tab with that id/);
  }
  await assert.rejects(second.use("return_loan", { loan }), /no loan with that id/);
  assert.deepEqual([await second.use("list_loans"), await second.use("tabs")], [{ loans: [] }, { tabs: [] }]);
  assert.match((await second.use("open", { url: at("/") })).page, /You are signed out/);
  for (const tool of ["answer", "loans", "revoke"]) await assert.rejects(second.use(tool), /no such tool/);

  process.kill(first.pid, "SIGKILL");
  process.kill(second.pid, "SIGKILL");
  await nothingLeft();
});

test("a malformed or oversized message gets an error, and breaks nothing", async () => {
  const folder = join(desk.home, ".foxpaw/sockets");
  const path = join(folder, readdirSync(folder)[0]);
  assert.deepEqual(
    [folder, path].map((own) => statSync(own).mode & 0o777),
    [0o700, 0o600],
  );
  for (const [line, error] of [
    ["{nonsense", /not a JSON request/],
    ['{"id":1,"method":"answer"}', /no such method/],
    ["x".repeat(49 << 20), /larger than 48 MB/],
  ]) {
    const socket = connect(path).on("error", () => {});
    socket.write(`${line}\n`);
    assert.match(String(await new Promise((resolve) => socket.once("data", resolve))), error);
    socket.destroy();
  }

  const server = spawn(FOXPAW, ["mcp"], { env: { HOME: desk.home } });
  const replies = createInterface(server.stdout)[Symbol.asyncIterator]();
  const say = async (id, method, params) => {
    server.stdin.write(`not JSON\n${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return JSON.parse((await replies.next()).value);
  };
  await say(1, "initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "Raw", version: "1" },
  });
  server.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  assert.equal(
    (await say(2, "tools/call", { name: "run_task", arguments: { goal: "x".repeat(17 << 20) } })).error.code,
    -32600,
  );
  assert.deepEqual((await say(3, "tools/call", { name: "list_loans" })).result.structuredContent, { loans: [] });
  server.stdin.end();
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

test("the shell commands use the same Firefox, and the sidebar's journal", async (t) => {
  assert.match((await foxpaw(desk.home, ["doctor"])).stdout, /^(✓.*\n){3}$/);
  const running = foxpaw(desk.home, ["run", "--url", at("/note"), "--goal", "subject: From a shell"]);
  await desk.click("Lend");
  assert.equal((await answering("Approve once", running)).code, 0);
  await nothingLeft();

  writeFileSync(join(desk.home, "notes.csv"), "Subject\nOne\nTwo\n");
  const entering = foxpaw(desk.home, ["sheet", "notes.csv", "--url", at("/note")]);
  for (const button of ["Lend", "Approve once", "Approve all"]) await desk.click(button);
  assert.deepEqual(
    [(await entering).code, portal.posts()],
    [0, ["subject=From+a+shell", "subject=One", "subject=Two"]],
  );
  await nothingLeft();
  await desk.tab.goto(at("/note"));
  await desk.tab.bringToFront();
  await desk.click("Sheet");
  await desk.pickFile("A CSV, TSV or XLSX file", "more.csv", "Subject\nTwo\nThree\nOne\n");
  await desk.click("Confirm");
  await desk.sees(/0 sent · 1 to go · 2 sent before/);
  await desk.click("Close this sheet");
  await desk.click("Loans");

  await borrow(await connected(t), "read");
  assert.match((await foxpaw(desk.home, ["loans"])).stdout, /portal.test {2}read, 15 min left, held by Test agent/);
  assert.equal((await foxpaw(desk.home, ["revoke", "other.test"])).code, 2);
  assert.equal((await foxpaw(desk.home, ["revoke", "portal.test"])).code, 0);
  await nothingLeft();
});

test("Firefox closing mid-call gives an error, and leaves no loan behind", async (t) => {
  const agent = await connected(t);
  const { tab } = await borrow(agent, "submit");
  const task = assert.rejects(
    agent.use("run_task", { tab, url: at("/note"), goal: "subject: Hello" }),
    /Firefox was closed/,
  );
  await desk.sees(/Press “Send”/);
  await desk.close();
  await task;
  await assert.rejects(
    agent.use("run_task", { url: at("/note"), goal: "subject: Hello" }),
    /no Firefox with foxlend is connected/,
  );
  desk = await startDesk(options);
  await desk.sees(/Agents can ask for a loan/);
  await nothingLeft();
  assert.deepEqual([await agent.use("list_loans"), portal.posts()], [{ loans: [] }, []]);
  await assert.rejects(answering("Deny", agent.use("open", { url: "http://thief.test/" })), /did not allow/);
});
