// The two commands that a new user types.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { scratch } from "../scripts/firefox.ts";
import { html, serve } from "../sites/server.ts";

const site = await serve(({ path }) =>
  html(
    "Page",
    path === "/"
      ? '<form method="post" action="/done"><label>City <input name="city"></label><button>Save</button></form>'
      : "Saved",
  ),
);
after(() => site.close());
const url = `http://127.0.0.1:${site.port}/`;

/** Runs xtask with a temporary folder of its own, which it must leave with no profile in it. */
async function xtask(args, env = {}) {
  const TMPDIR = scratch();
  const {
    code = 0,
    stdout,
    stderr,
  } = await promisify(execFile)(process.env.XTASK, args, { env: { ...process.env, TMPDIR, ...env } }).catch(
    (failed) => failed,
  );
  assert.deepEqual(
    readdirSync(TMPDIR).filter((name) => /profile|foxlend|foxpaw/.test(name)),
    [],
  );
  return { code, stdout, error: stderr.split("\n").filter((line) => line.startsWith("error")) };
}

test("the demo holds", async () => {
  const { code, stdout } = await xtask(["demo", "--headless"]);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /blocked beacon .*\n[\s\S]*Everything held/);
});

test("run exits 0 only when verified", async () => {
  const good = await xtask(["run", "--headless", "--json", "--url", url, "--goal", "city: Oslo"]);
  assert.deepEqual(
    [good.code, JSON.parse(good.stdout).verified, site.visits.find(({ path }) => path === "/done").body],
    [0, true, "city=Oslo"],
  );
  const bad = await xtask(["run", "--headless", "--url", url, "--goal", "planet: Mars"]);
  assert.equal(bad.code, 1);
  assert.match(bad.stdout, /✗ planet: Mars/);
});

test("bad input gets one line", async () => {
  const old = join(scratch(), "firefox");
  writeFileSync(old, "#!/bin/sh\necho Mozilla Firefox 140.0esr", { mode: 0o755 });
  const cases = [
    [["run", "--url", "nowhere", "--goal", "x"], {}, /whole address/],
    [["run", "--url", url, "--goal", " "], {}, /--goal is empty/],
    [["demo"], { FIREFOX: old }, /version 140; 153 or newer/],
    [["demo"], { FIREFOX: "/no/such/firefox" }, /not a program/],
  ];
  for (const [args, env, message] of cases) {
    const { code, error } = await xtask(args, env);
    assert.deepEqual([code, error.length], [2, 1]);
    assert.match(error[0], message);
  }
});
