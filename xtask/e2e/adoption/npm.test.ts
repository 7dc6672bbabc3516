// The tarballs, in an empty project, as an extension's author meets them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { globSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { RELEASED, snippets } from "../../harness/snippets.ts";
import { launch, scratch } from "../../scripts/firefox.ts";
import { deadPort, html, serve } from "../../sites/server.ts";

const READMES = {
  foxgate: "foxlend-wasm/ts/foxgate/README.md",
  foxlend: "foxlend-wasm/ts/foxlend/README.md",
  foxpaw: "foxpaw-wasm/ts/README.md",
};
const EARLIER = Object.fromEntries(Object.keys(READMES).map((name) => [name, join(RELEASED, `${name}.md`)]));
const project = scratch();
const tarballs = readdirSync("dist/npm").map((name) => resolve("dist/npm", name));
const installed = (name, file) => join(project, "node_modules", name, file);
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: project, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const tool = (name, ...args) => {
  try {
    return run(resolve("node_modules/.bin", name), ...args);
  } catch ({ stdout }) {
    assert.fail(`${name}: ${stdout}`);
  }
};
writeFileSync(join(project, "package.json"), '{ "type": "module" }');
run("npm", "install", "--offline", "--loglevel=error", ...tarballs);

test("publint and are-the-types-wrong pass", () => {
  assert.equal(tarballs.length, 3);
  for (const tarball of tarballs) {
    tool("publint", "run", "--strict", tarball);
    tool("attw", "--profile", "esm-only", "--no-definitely-typed", tarball);
  }
});

// foxpaw misses its target (docs/performance.md), so its limit only keeps it from growing further.
test("each package keeps to its size", () => {
  for (const [name, limit] of Object.entries({ foxgate: 300_000, foxlend: 300_000, foxpaw: 850_000 })) {
    const size = gzipSync(readFileSync(installed(name, "index.js"))).length;
    assert.ok(size < limit, `${name} is ${size} bytes`);
  }
});

test("each package carries the licences of what is compiled into it", () => {
  for (const name of Object.keys(READMES)) {
    const notices = readFileSync(installed(name, "THIRD-PARTY-LICENSES.txt"), "utf8");
    assert.match(notices, /^icu_normalizer v[\d.]+: Unicode-3.0$/m);
    assert.match(notices, /UNICODE LICENSE V3/);
    assert.equal(notices.includes("For Zstandard software"), name === "foxpaw");
  }
});

test("the examples type-check under strict, and no type of ours is any", () => {
  const examples = [
    ...Object.values(READMES),
    ...Object.values(EARLIER),
    join(RELEASED, "plans.md"),
    "README.md",
    "docs/goals.md",
    "docs/plans.md",
    "docs/models.md",
  ].flatMap((file) => snippets(file, "ts"));
  examples.forEach((code, at) => void writeFileSync(join(project, `example-${at}.ts`), code));
  const typeRoots = [resolve("node_modules/@types")];
  for (const module of ["nodenext", "preserve"]) {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      target: "es2022",
      module,
      typeRoots,
      types: ["firefox-webext-browser"],
    };
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    tool("tsc");
  }
  for (const file of globSync(installed("*", "types/**/*.d.ts"))) {
    assert.doesNotMatch(readFileSync(file, "utf8").replace(/\/\*[\s\S]*?\*\//g, ""), /\bany\b/, file);
  }
});

test("the public types and exports are as promised", async (t) => {
  for (const name of Object.keys(READMES)) {
    const types = globSync(installed(name, "types/**/*.d.ts"))
      .sort()
      .map((file) => readFileSync(file, "utf8"));
    const bare = types
      .join("")
      .replace(/\s*\/\*[\s\S]*?\*\//g, "\n")
      .replace(/^import .*\n/gm, "")
      .replace(/\n+/g, "\n");
    const exports = Object.keys(await import(installed(name, "index.js"))).join("\n");
    t.assert.fileSnapshot(`${exports}\n\n${bare}`, `xtask/e2e/adoption/snapshots/${name}.txt`, {
      serializers: [String],
    });
  }
});

test("foxgate's example runs in Node, and so does that of 0.3.0", () => {
  for (const { foxgate } of [READMES, EARLIER]) {
    writeFileSync(join(project, "gate.ts"), snippets(foxgate, "ts")[0]);
    assert.equal(run("node", "gate.ts"), "allow\n");
  }
});

const BUNDLERS = {
  esbuild: (entry, outdir) =>
    esbuild.build({ entryPoints: [entry], outfile: join(outdir, "background.js"), bundle: true }),
  Vite: (entry, outDir) =>
    vite.build({
      root: project,
      logLevel: "error",
      build: {
        outDir,
        emptyOutDir: false,
        lib: { entry, name: "main", formats: ["iife"], fileName: () => "background.js" },
      },
    }),
  async webpack(entry, path) {
    const stats = await promisify(webpack)({
      context: project,
      entry,
      mode: "production",
      output: { path, filename: "background.js" },
    });
    assert.deepEqual(stats.toJson().errors, []);
  },
};

const TODAY = { whose: "the examples", pages: READMES, more: ["README.md", "docs/goals.md"] };
for (const { whose, pages, more, bundler } of [
  ...Object.keys(BUNDLERS).map((bundler) => ({ ...TODAY, bundler })),
  { whose: "the examples of 0.3.0", pages: EARLIER, more: [], bundler: "esbuild" },
]) {
  test(`${whose} work in Firefox with their own manifests, bundled by ${bundler}`, async (t) => {
    const form = `<form method="post" action="/done"><label>Name <input name="name"></label><label>Email <input name="email"></label>
      <label><input type="checkbox" name="terms"> I accept the terms</label><button>Send</button></form>`;
    const site = await serve(
      ({ path }, response) =>
        response.setHeader("Set-Cookie", "session=1") && html("Page", path === "/done" ? "Thank you" : form),
    );
    const [folder, url] = [mkdtempSync(join(project, bundler)), `http://bank.example:${site.port}/`];
    const deadProxy = JSON.stringify({ host: "127.0.0.1", port: await deadPort() });
    const sources = [
      snippets(pages.foxlend, "ts")[0].replace("{ browser, host }", `{ browser, host, deadProxy: ${deadProxy} }`),
      ...[pages.foxpaw, ...more].flatMap((file) => snippets(file, "ts")),
    ];
    assert.match(sources[0], /deadProxy/);
    for (const [at, code] of sources.entries())
      writeFileSync(join(project, `part-${at}.js`), (await esbuild.transform(code, { loader: "ts" })).code);
    const imports = sources.map((_, at) => `import * as part${at} from "./part-${at}.js";`);
    writeFileSync(
      join(project, "main.js"),
      `${imports.join("\n")} globalThis.parts = [${sources.map((_, at) => `part${at}`)}];`,
    );
    await BUNDLERS[bundler](join(project, "main.js"), folder);

    const [lending, acting] = [pages.foxlend, pages.foxpaw].map((file) => JSON.parse(snippets(file, "json")[0]));
    const manifest = { ...lending, ...acting, permissions: [...lending.permissions, ...acting.permissions] };
    const own = {
      name: "Example",
      version: "1",
      browser_specific_settings: { gecko: { id: "example@foxlend.example" } },
    };
    writeFileSync(join(folder, "manifest.json"), JSON.stringify({ ...manifest, ...own }));
    writeFileSync(join(folder, "sidebar.html"), "<!doctype html>");
    const firefox = await launch({ extension: folder, loopback: true });
    t.after(() => firefox.close().then(site.close));
    await (await firefox.browser.newPage()).goto(url);
    const results = await firefox.inside.evaluate(async (url) => {
      const [{ withLogin }, ...others] = (await browser.runtime.getBackgroundPage()).parts;
      const results = [];
      for (const { signUp } of others) results.push(await withLogin(url, signUp));
      return results;
    }, url);
    const posts = site.visits.filter(({ method }) => method === "POST");
    assert.deepEqual(
      results,
      sources.slice(1).map(() => true),
    );
    assert.deepEqual(
      posts.map(({ cookie, body }) => [cookie, body]),
      results.map(() => ["session=1", "name=Ana+Ruiz&email=ana%40example.com&terms=on"]),
    );
  });
}
