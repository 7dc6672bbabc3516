// The manual's shell and JSON blocks. Its TypeScript is run by npm.test.ts, and its Rust by cargo.test.ts.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { foxpaw, LOOPBACK, startAgent } from "../../harness/agent.ts";
import { FOXPAW } from "../../harness/desk.ts";
import { RELEASED, snippets } from "../../harness/snippets.ts";
import { scratch } from "../../scripts/firefox.ts";
import { startBank } from "../../sites/bank.ts";
import { startClub } from "../../sites/club.ts";

const PAGES = ["README.md", "foxpaw-mcp/README.md", ...globSync("docs/*.md")];
const [bank, club, home] = [await startBank("s3cret!", "thief.test"), await startClub(), scratch()];
after(() => [bank.close(), club.close()]);
const commandsIn = (pages) =>
  pages.flatMap((page) => snippets(page, "sh")).flatMap((block) => block.replace(/\\\n/g, "").trim().split("\n"));

/** Commands that another test runs, or that is this test run itself. */
const ELSEWHERE = /^(cargo xtask (demo|run|test|package)|cargo install --locked --path foxpaw-mcp|npx -p)\b/;

async function obey(pages, sheetPage) {
  const home = scratch();
  for (const list of [bank.payments, club.members]) list.length = 0;
  writeFileSync(join(home, "members.csv"), snippets(sheetPage, "csv")[0]);
  const own = commandsIn(pages).filter((line) => !ELSEWHERE.test(line));
  assert.ok(own.length >= (pages === PAGES ? 3 : 2));
  for (const line of own) {
    assert.match(line, /^foxpaw /);
    const local = line
      .replace("https://bank.example", `http://bank.test:${bank.port}`)
      .replace("https://club.example", `http://club.test:${club.port}`)
      .replace("--headless", `--headless ${LOOPBACK.join(" ")}`);
    const env = {
      ...process.env,
      HOME: home,
      BANK_PASSWORD: "s3cret!",
      PATH: `${dirname(FOXPAW)}:${process.env.PATH}`,
    };
    await promisify(execFile)("sh", ["-c", local], { cwd: home, env });
  }
  assert.deepEqual([bank.payments.length, club.members.length], [1, 2]);
}

test("every command in the manual works", () => obey(PAGES, "docs/sidebar.md"));

test("so does every command in the manual of 0.3.0", () =>
  obey([join(RELEASED, "shell.md")], join(RELEASED, "shell.md")));

test("the MCP configuration starts a server with the tools that the manual lists", async (t) => {
  const { args } = JSON.parse(snippets("docs/agents.md", "json")[0]).mcpServers.foxpaw;
  const agent = await startAgent(
    home,
    args.slice(1).map((arg) => (arg.startsWith("/") ? home : arg)),
  );
  t.after(() => agent.client.close());
  const listed = readFileSync("docs/agents.md", "utf8");
  assert.deepEqual(
    (await agent.client.listTools()).tools.filter(({ name }) => !listed.includes(`\`${name}\``)),
    [],
  );
  assert.equal((await foxpaw(home, [args[0], "--help"])).code, 0);
});

test("every link in the manual leads somewhere", () => {
  for (const page of PAGES) {
    const targets = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, path]) =>
      join(dirname(page), path),
    );
    assert.deepEqual(
      targets.filter((path) => !existsSync(path)),
      [],
      page,
    );
  }
});
