// The binary by itself, with a Firefox of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { foxpaw, LOOPBACK, startAgent } from "../../harness/agent.ts";
import { scratch, until } from "../../scripts/firefox.ts";
import { startBank } from "../../sites/bank.ts";
import { startClub } from "../../sites/club.ts";
import { startPortal } from "../../sites/portal.ts";
import { deadPort, html, serve } from "../../sites/server.ts";

const PASSWORD = 'p4ss, "word": {{x}}';
const [bank, club, home] = [await startBank(PASSWORD, "thief.test"), await startClub(), scratch()];
after(() => [bank.close(), club.close()]);
const form = `http://club.test:${club.port}/new`;
const headless = (args, env) => foxpaw(home, [...args, "--headless", ...LOOPBACK], env);
const profiles = () => readdirSync(home).filter((name) => name.startsWith("foxpaw-throwaway"));
const noFirefox = () =>
  until("Firefox's end", () => !String(execFileSync("ps", ["-eo", "args"])).includes(`${home}/foxpaw-throwaway`));

test("a run signs in first with a secret from the environment, and leaves nothing behind", async () => {
  const args = [
    "run",
    "--json",
    "--url",
    `http://bank.test:${bank.port}/pay`,
    "--goal",
    "Pay the bill, payee: Water, amount: 5",
  ];
  const signIn = ["--sign-in", "Sign in as ana with password {{BANK_PASSWORD}}"];
  const { code, stdout, stderr } = await headless([...args, ...signIn], { BANK_PASSWORD: PASSWORD });
  assert.deepEqual([code, JSON.parse(stdout).verified, bank.payments.length], [0, true, 1]);
  assert.doesNotMatch(stdout + stderr, /p4ss/);
  assert.deepEqual(profiles(), []);
  await noFirefox();
  assert.match(
    (await headless([...args, ...signIn])).stderr,
    /BANK_PASSWORD}}, but that environment variable is not set/,
  );
});

test("--scope holds a throwaway Firefox on the wire, once it has signed in", async (t) => {
  const portal = await startPortal();
  t.after(portal.close);
  const agent = await startAgent(scratch(), ["--headless", "--scope", "fill"]);
  t.after(() => agent.client.close());
  const late = await serve(() =>
    html("App", `<script>setTimeout(() => document.body.append("Drawn late"), 700)</script>`),
  );
  t.after(late.close);
  assert.match((await agent.use("open", { url: `http://app.test:${late.port}/` })).page, /Drawn late/);
  const { tab } = await agent.use("open", { url: `${portal.origin}/login` });
  const saved = await agent.use("run_task", { tab, url: `${portal.origin}/profile`, goal: "nickname: Bo" });
  assert.deepEqual([saved.verified, saved.receipts[0].reason, portal.posts()], [false, "nobody", []]);

  const before = bank.payments.length;
  const pay = (scope) =>
    headless(
      [
        ...["run", "--url", `http://bank.test:${bank.port}/pay`, "--goal", "Pay the bill, payee: Gas, amount: 7"],
        ...["--scope", scope, "--sign-in", "Sign in as ana with password {{BANK_PASSWORD}}"],
      ],
      { BANK_PASSWORD: PASSWORD },
    );
  assert.match((await pay("read")).stdout, /a read loan cannot fill/);
  assert.equal(bank.payments.length, before);
  assert.match((await pay("pay")).stdout, /Request: POST .*\/payments — sent, HTTP 200/);
});

test("exit codes tell the endings apart", async () => {
  const run = (goal, ...more) => headless(["run", "--url", form, "--goal", goal, ...more]);
  assert.equal((await run("name: Ana, joined: 04/06/2027", "--locale", "en-GB")).code, 0);
  assert.equal(club.members[0].joined, "2027-06-04");
  assert.equal((await run("planet: Mars")).code, 1);
  club.gate = () => '<p role="alert">Error: the fee is invalid</p>';
  assert.equal((await run("name: Bo, fee: 1")).code, 3);
  club.gate = () => new Promise(() => {});
  const slow = await run("name: Cy, fee: 1", "--timeout", "4");
  assert.equal(slow.code, 1);
  assert.match(slow.stdout, /longer than 4 s[\s\S]*may have gone through/);
  club.gate = undefined;
  const down = await headless(["run", "--url", `http://127.0.0.1:${await deadPort()}/`, "--goal", "name: Di"]);
  assert.deepEqual([down.code, /^error: could not open/.test(down.stderr)], [2, true]);
  assert.match(
    (await foxpaw(home, ["run", "--url", form, "--goal", "name: Di"])).stderr,
    /no Firefox with foxlend is connected/,
  );
});

test("steps come from a file, which a dry run only describes, and a bad step is named", async () => {
  const run = (steps, ...more) => {
    writeFileSync(join(home, "steps.json"), `\ufeff${JSON.stringify(steps)}\r\n`);
    return headless(["run", "--url", form, "--steps", "steps.json", ...more]);
  };
  const [steps, before] = [[{ set: { Name: "Flo", Fee: 4 } }, { submit: true }], club.members.length];
  const dry = await run(steps, "--dry-run");
  assert.deepEqual([dry.code, club.members.length], [0, before], dry.stderr);
  assert.match(dry.stdout, /set "name" to "Flo"[\s\S]*send the form/);
  const bad = await run([...steps, { click: "Save" }]);
  assert.deepEqual([bad.code, club.members.length], [2, before]);
  assert.match(bad.stderr, /--steps steps.json: step 3: /);
  assert.deepEqual([(await run(steps)).code, club.members.at(-1).name], [0, "Flo"]);
  const schema = JSON.parse((await foxpaw(home, ["schema"])).stdout);
  assert.deepEqual(schema, JSON.parse(readFileSync("docs/plan.schema.json", "utf8")));
});

test("a Firefox that cannot start is named, with its own complaint", async () => {
  const broken = join(scratch(), "firefox");
  writeFileSync(broken, "#!/bin/sh\necho libgtk-3.so.0 is missing >&2; exit 255", { mode: 0o755 });
  const { code, stderr } = await headless(["run", "--url", form, "--goal", "name: Di", "--firefox", broken]);
  assert.equal(code, 2);
  assert.match(stderr, /^error: .*firefox is not a program that tells Firefox's version: libgtk-3.so.0 is missing\n$/);
});

test("a sheet that is killed mid-send never sends that row again", async () => {
  club.members.length = 0;
  writeFileSync(join(home, "rows.csv"), "Name;Joined\nAna;03/04/2027\nBo;04/04/2027\nCy;05/04/2027\n");
  const sheet = (...more) => headless(["sheet", "rows.csv", "--url", form, ...more]);
  const unclear = await sheet();
  assert.deepEqual([unclear.code, /row 2 may be .*--dates day-first/.test(unclear.stderr)], [2, true]);

  const killed = sheet("--dates", "day-first");
  club.gate = ({ name }) => void (name === "Bo" && killed.child.kill("SIGKILL"));
  await killed;
  await noFirefox();
  club.gate = undefined;
  const { code, stdout } = await sheet("--dates", "day-first", "--out", "results.csv");
  assert.deepEqual([code, club.members.map(({ name }) => name)], [1, ["Ana", "Bo", "Cy"]]);
  assert.match(stdout, /Row 3 \(Bo\): in doubt[\s\S]*1 sent, 1 in doubt, 1 sent before/);
  assert.match(readFileSync(join(home, "results.csv"), "utf8"), /"Cy","2027-04-05","sent"/);
  assert.equal((await sheet("--dates", "day-first", "--again")).code, 0);
  assert.equal(club.members.length, 6);
});

test("mcp --headless starts its own Firefox, serves tasks in turn, and ends on SIGTERM", async (t) => {
  const own = scratch();
  const agent = await startAgent(own, ["--headless"]);
  t.after(() => agent.client.close());

  await assert.rejects(
    agent.use("run_task", { url: "ftp://club.test/", goal: "name: Ana" }),
    /url: it needs a whole address/,
  );
  const { content } = await agent.client.callTool({
    name: "run_task",
    arguments: { url: form, goal: "name: Eve, fee: 3", extra: 1 },
  });
  assert.deepEqual([content.length, JSON.parse(content[0].text).verified, club.members.at(-1).name], [1, true, "Eve"]);
  assert.equal((await agent.use("run_task", { url: form, goal: "planet: Mars" })).verified, false);
  const stepped = await agent.use("run_task", {
    url: form,
    steps: [{ set: { Name: "Gus", Fee: 2 } }, { submit: true }],
  });
  assert.deepEqual([stepped.verified, club.members.at(-1).name], [true, "Gus"]);
  await assert.rejects(agent.use("run_task", { url: form, steps: [{ submit: "yes" }] }), /step 1: /);
  process.kill(agent.pid, "SIGTERM");
  await until("the profile's removal", () => readdirSync(own).length === 0);
});

test("install prints a configuration, doctor names what is missing, and uninstall undoes it", async () => {
  const own = scratch();
  const manifest = join(own, ".mozilla/native-messaging-hosts/foxpaw.json");
  const before = await foxpaw(own, ["doctor"]);
  assert.deepEqual([before.code, /✗ the native host is not registered/.test(before.stdout)], [1, true]);
  const { mcpServers } = JSON.parse((await foxpaw(own, ["install"])).stdout);
  assert.deepEqual(mcpServers.foxpaw, { command: JSON.parse(readFileSync(manifest, "utf8")).path, args: ["mcp"] });
  assert.match((await foxpaw(own, ["doctor"])).stdout, /✓ The native host is registered.*\n✗ no Firefox is connected/);
  await foxpaw(own, ["uninstall"]);
  assert.deepEqual([manifest, join(own, ".foxpaw")].filter(existsSync), []);
});
