// The crates, outside the checkout, as a Rust programmer meets them.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { LOOPBACK } from "../../harness/agent.ts";
import { frontPageExample, RELEASED, snippets } from "../../harness/snippets.ts";
import { scratch } from "../../scripts/firefox.ts";
import { startClub } from "../../sites/club.ts";

const LIBRARIES = ["foxgate-shim", "foxlend-core", "foxpaw-core"];
// Cargo keeps what it has built by a repository's address, so that stays in one place.
const [club, unpacked, repository] = [await startClub(), scratch(), resolve("target/adoption-repository")];
rmSync(repository, { recursive: true, force: true });
after(() => club.close());
// Other people's crates that the checkout has compiled are not compiled again.
const { FOXPAW_EXTENSION: _, ...env } = {
  ...process.env,
  CARGO_TARGET_DIR: resolve("target/adoption"),
  CARGO_BUILD_BUILD_DIR: resolve("target"),
  CARGO_PROFILE_DEV_DEBUG: "false",
  CARGO_INCREMENTAL: "0",
};
// A compiler takes every core, and would starve the browsers of the other tests.
const cargo = (cwd, ...args) => promisify(execFile)("nice", ["-n19", "cargo", ...args, "--quiet"], { cwd, env });

for (const file of readdirSync("dist/crates"))
  execFileSync("tar", ["-xzf", resolve("dist/crates", file), "-C", unpacked]);
const packaged = (name) =>
  join(
    unpacked,
    readdirSync(unpacked).find((folder) => folder.startsWith(name)),
  );

// A repository of the files as they stand, so that work which is not yet committed is what gets tested.
const tracked = String(execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split(
  "\0",
);
for (const file of tracked.filter(existsSync)) {
  mkdirSync(dirname(join(repository, file)), { recursive: true });
  cpSync(file, join(repository, file), { verbatimSymlinks: true });
}
for (const step of ["init -q", "add .", "-c user.name=test -c user.email=test@foxlend.example commit -qm Test"]) {
  // The same files then make the same commit.
  const date = "2000-01-01T00:00:00Z";
  execFileSync("git", step.split(" "), {
    cwd: repository,
    env: { ...env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  });
}
const git = pathToFileURL(repository).href;

const SOURCES = {
  "a git URL": { source: () => `{ git = "${git}" }`, patch: "" },
  "its package": {
    source: (name) => `{ path = "${packaged(name)}" }`,
    patch: `[patch.crates-io]\nfoxgate-shim = { path = "${packaged("foxgate-shim")}" }`,
  },
};

for (const [from, { source, patch }] of Object.entries(SOURCES)) {
  test(`a new project adds each library from ${from}, and runs its front page and that of 0.3.0`, async () => {
    const project = scratch();
    const dependencies = LIBRARIES.map((name) => `${name} = ${source(name)}`).join("\n");
    const manifest = `[package]\nname = "newcomer"\nedition = "2024"\n[dependencies]\nserde_json = "1"\n${dependencies}\n${patch}`;
    writeFileSync(join(project, "Cargo.toml"), manifest);
    mkdirSync(join(project, "src/bin"), { recursive: true });
    const programs = [...LIBRARIES.map(frontPageExample), ...snippets(join(RELEASED, "crates.md"), "rust")];
    assert.equal(programs.length, 2 * LIBRARIES.length);
    for (const [at, code] of programs.entries()) writeFileSync(join(project, `src/bin/example-${at}.rs`), code);
    for (const at of programs.keys()) await cargo(project, "run", "--bin", `example-${at}`);
  });
}

test("the Rust that the README names is the one that the crates state", () => {
  const [, oldest] = /rust-version = "(.*)"/.exec(readFileSync("Cargo.toml", "utf8"));
  for (const file of ["README.md", ".github/workflows/test.yml", ...LIBRARIES.map((name) => `${name}/README.md`)]) {
    assert.ok(readFileSync(file, "utf8").includes(oldest), file);
  }
});

// The packaged libraries stand in for the published ones, in the binary's lock file too.
const NEEDED = ["foxpaw-bridge", "foxpaw-core"];
const PUBLISHED = NEEDED.flatMap((name) => ["--config", `patch.crates-io.${name}.path="${packaged(name)}"`]);
await cargo(packaged("foxpaw-mcp"), "update", ...NEEDED, ...PUBLISHED);

for (const [from, args] of [
  ["its package", ["--path", packaged("foxpaw-mcp"), ...PUBLISHED]],
  ["a git URL", ["--git", git, "foxpaw-mcp"]],
]) {
  test(`cargo install from ${from} gives a binary that runs a task with no Node`, async () => {
    const home = scratch();
    await cargo(home, "install", "--debug", "--locked", "--root", home, ...args);
    const task = [
      "run",
      "--headless",
      ...LOOPBACK,
      "--url",
      `http://club.test:${club.port}/`,
      "--goal",
      `name: ${from}, fee: 1`,
    ];
    await promisify(execFile)(join(home, "bin/foxpaw"), task, {
      cwd: home,
      env: { HOME: home, FIREFOX: process.env.FIREFOX },
    });
    assert.equal(club.members.at(-1).name, from);
  });
}
