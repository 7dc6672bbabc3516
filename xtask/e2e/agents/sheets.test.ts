// `foxpaw sheet` against a form that drops connections, points at its errors and lists what it has stored.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { foxpaw, LOOPBACK } from "../../harness/agent.ts";
import { startDesk } from "../../harness/desk.ts";
import { answer } from "../../harness/errands.ts";
import { scratch, until } from "../../scripts/firefox.ts";
import { html, serve } from "../../sites/server.ts";

const formOf = (error = "") => `${error && "<p>Please correct the error below.</p>"}<form method="post">
  <label>Name: <input name="name"></label>${error && `<ul class="errorlist"><li>${error}</ul>`}
  <label>Email: <input name="email" type="email"></label><label>Joined: <input name="joined" type="date"></label>
  <label>Plan: <select name="plan"><option value="">---<option>Junior<option>Senior</select></label>
  <label>PIN: <input name="pin" type="password"></label><button>Add member</button></form>`;

const [stored, home] = [[], scratch()];
const site = await serve(({ method, body }, response) => {
  const row = Object.fromEntries(new URLSearchParams(body));
  if (method !== "POST") return html("New member", formOf());
  if (row.name === "Taken") return html("New member", formOf("Pick a name that nobody has."));
  stored.push(row);
  if (row.name === "Odd") return void response.socket.destroy();
  const rows = `<tr><td>${row.name}<td>${row.email}`.repeat(row.name === "Twin" ? 2 : 1);
  return html("Members", `<p>The member was added.</p><table><tr><th>Name<th>Email${rows}</table>`);
});
after(site.close);
beforeEach(() => stored.splice(0));

const names = () => stored.map(({ name }) => name);
const at = (path) => `http://club.test:${site.port}${path}`;
function sheet(path, content, args = [], env = {}) {
  writeFileSync(join(home, "rows.csv"), content);
  return foxpaw(home, ["sheet", "rows.csv", "--url", at(path), "--headless", ...LOOPBACK, ...args], env);
}

test("each row that goes wrong does so by itself, once, and with its cause", async () => {
  const { code, stdout } = await sheet(
    "/a",
    `Name,Email,Joined,Plan\nTy,ty@example.com,2027-03-01,Senoir\nAna,ana@example.com,2027-03-02,Junior\nPo,po@example.com,2027-02-30,\n` +
      "Taken,t@example.com,,\nBo,bo@example.com,,\nOdd,odd@example.com,,\nEd,ed-example.com,,\nCy,cy@example.com,,\nTwin,twin@example.com,,\nDi,di@example.com,,",
  );
  assert.deepEqual([code, names()], [1, ["Ana", "Bo", "Odd", "Cy", "Twin", "Di"]], stdout);
  for (const told of [
    /Ty\): failed.*no option "Senoir"/,
    /Po\): failed/,
    /Taken\): rejected.*Pick a name/,
    /Odd\): in doubt, the connection was dropped/,
    /Twin\): in doubt.*twice/,
  ])
    assert.match(stdout, told);
  assert.doesNotMatch(stdout, /::/);
});

test("a column with no field stops the sheet before any row, and what is said of it is remembered", async () => {
  const first = await sheet("/b", "Name,Note\nAna,\nBo,call back");
  assert.deepEqual([first.code, names()], [2, []], first.stdout);
  assert.match(first.stderr, /no field for the column "Note".*--skip/);
  assert.equal((await sheet("/b", "Name,Note\nAna,\nBo,call back", ["--skip", "Note"])).code, 0);
  const later = await sheet("/b", "Note,Name\ndone,Ana\ndone,Bo\n,Cy");
  assert.deepEqual([later.code, names(), /"Note" is left out/.test(later.stderr)], [0, ["Ana", "Bo", "Cy"], true]);
});

test("a cell stands for a secret only where the command says so", async () => {
  const [content, env] = ["Name,PIN\nAna,{{CLUB_PIN}}", { CLUB_PIN: "s3cr3t-pin" }];
  assert.match((await sheet("/c", content, [], env)).stderr, /names the secret CLUB_PIN.*--secret NAME/);
  const { code, stdout, stderr } = await sheet("/c", content, ["--secret", "CLUB_PIN"], env);
  assert.deepEqual([code, stored.map(({ pin }) => pin), /s3cr3t/.test(stdout + stderr)], [0, ["s3cr3t-pin"], false]);
});

test("a command that is killed while Firefox starts takes that Firefox with it", async () => {
  const runs = () =>
    /firefox\S* .*--profile/.test(
      String(execFileSync("ps", ["-eo", "args"]))
        .split("\n")
        .filter((line) => line.includes(home) && !line.includes("--keep"))
        .join(),
    );
  const killed = sheet("/d", "Name\nAna");
  await until("Firefox's start", runs);
  killed.child.kill("SIGKILL");
  await until("its end", () => !runs() && !readdirSync(home).some((name) => name.startsWith("foxpaw-throwaway")));
});

test("in the user's Firefox a dropped row goes once, and the journal forgets nothing without a yes", async (t) => {
  const desk = await startDesk();
  t.after(desk.close);
  await desk.sees(/Agents can ask for a loan/);
  writeFileSync(join(desk.home, "rows.csv"), "Name\nAna\nOdd");
  const enter = (...args) => foxpaw(desk.home, ["sheet", "rows.csv", "--url", at("/e"), ...args]);
  await answer(desk, ["Lend", "Approve once", "Approve all"], enter());
  assert.deepEqual(names(), ["Ana", "Odd"]);
  assert.equal((await answer(desk, ["Deny"], enter("--again"))).code, 2);
  assert.equal((await answer(desk, ["Forget", "Deny"], enter("--retry", "doubt"))).code, 2);
  assert.match((await enter()).stdout, /0 sent, 1 in doubt, 1 sent before/);
  assert.deepEqual(names(), ["Ana", "Odd"]);
});
