// The prebuilt program, from its tarballs and its bundle, in an empty home with no Rust.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, globSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { foxpaw, LOOPBACK } from "../../harness/agent.ts";
import { snippets } from "../../harness/snippets.ts";
import { scratch } from "../../scripts/firefox.ts";
import { startClub } from "../../sites/club.ts";

const home = scratch();
const env = { HOME: home, FIREFOX: process.env.FIREFOX, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
const packages = globSync("dist/program/*.tgz").map((path) => `--package=${resolve(path)}`);
const npx = (...args) =>
  promisify(execFile)("npx", ["--yes", "--offline", ...packages, "foxpaw", ...args], { cwd: home, env });

test("npx is the whole install, and its exit code is the program's", async (t) => {
  const club = await startClub();
  t.after(club.close);
  await npx("run", "--headless", ...LOOPBACK, "--url", `http://club.test:${club.port}/`, "--goal", "name: Ana, fee: 1");
  assert.deepEqual(
    club.members.map(({ name }) => name),
    ["Ana"],
  );
  await assert.rejects(npx("run", "--goal", " "), { code: 2, stderr: /--goal is empty/ });
});

test("the README's line registers a host that outlasts npm's cache", async () => {
  const line = snippets("README.md", "sh")[0].replace("linux-x64", `linux-${process.arch}`);
  const options = { cwd: "dist/program", env: { ...env, npm_config_yes: "true", npm_config_offline: "true" } };
  const { command } = JSON.parse((await promisify(execFile)("sh", ["-c", line], options)).stdout).mcpServers.foxpaw;
  rmSync(join(home, ".npm"), { recursive: true });
  const { path } = JSON.parse(readFileSync(join(home, ".mozilla/native-messaging-hosts/foxpaw.json"), "utf8"));
  assert.equal(path, command);
  execFileSync(command, ["uninstall"], { env });
  assert.equal(existsSync(join(home, ".foxpaw")), false);
});

test("the MCPB bundle starts the server as its manifest says", async (t) => {
  const folder = scratch();
  execFileSync("node_modules/.bin/mcpb", ["unpack", ...globSync("dist/program/*.mcpb"), folder]);
  execFileSync("node_modules/.bin/mcpb", ["validate", join(folder, "manifest.json")]);
  const { command, args } = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")).server.mcp_config;
  const client = new Client({ name: "Test", version: "1" });
  await client.connect(new StdioClientTransport({ command: command.replace(/^\$\{__dirname\}/, folder), args, env }));
  t.after(() => client.close());
  const named = [...readFileSync("foxpaw-mcp/SKILL.md", "utf8").matchAll(/`([a-z]+_[a-z]+)`/g)].map(([, name]) => name);
  const tools = (await client.listTools()).tools.map(({ name }) => name);
  assert.deepEqual(
    named.filter((name) => !tools.includes(name)),
    [],
  );
});

test("each plan in the skill is one that a run takes", async () => {
  for (const steps of snippets("foxpaw-mcp/SKILL.md", "json")) {
    const running = foxpaw(scratch(), ["run", "--url", "http://127.0.0.1/", "--steps", "-"]);
    running.child.stdin.end(steps);
    assert.match((await running).stderr, /no Firefox with foxlend is connected/);
  }
});
