// Writes the npm packages to target/npm, and the extensions, built on those packages, to target/extension.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { EDITIONS, manifestOf } from "../../extension/manifest.ts";
import { packedWasm, wasmAsFile } from "./packed-wasm.ts";
import { pageFunctions } from "./page-function.ts";

const [version = "0.0.0"] = process.argv.slice(2);
/** Where xtask has had TypeScript write the declarations. */
const TYPES = "target/types";
const PACKAGES = [
  {
    name: "foxgate",
    entry: "foxlend-wasm/ts/foxgate",
    description: "Grants, approvals and one-use tokens for an agent's actions",
  },
  {
    name: "foxlend",
    entry: "foxlend-wasm/ts/foxlend",
    description: "Lends one site's login to a fenced Firefox container, and takes it back",
  },
  {
    name: "foxpaw",
    entry: "foxpaw-wasm/ts",
    description: "Acts on a page from a goal in plain words, and proves the result",
  },
];

/** Copies a declaration file, and those that it imports. */
function copyTypes(file: string, folder: string, copied = new Set<string>()): void {
  if (copied.has(file)) return;
  copied.add(file);
  const text = readFileSync(file, "utf8").replace(/from "(\.[^"]*)\.ts"/g, (_, path: string) => {
    copyTypes(join(dirname(file), `${path}.d.ts`), folder, copied);
    return `from "${path}.js"`;
  });
  const target = join(folder, "types", relative(TYPES, file));
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, text);
}

/** `foxpaw/model` is the same TypeScript, on the module that has the model planner too. */
const largerCore: Plugin = {
  name: "larger-core",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.\/generated\/core/ }, ({ path }) => {
      const [file = "", query] = path.split("?");
      return { path: resolve("foxpaw-wasm/model/ts", file), ...(query && { suffix: `?${query}` }) };
    });
  },
};

for (const folder of ["target/npm", "target/extension"]) rmSync(folder, { recursive: true, force: true });

for (const { name, entry, description } of PACKAGES) {
  const folder = `target/npm/${name}`;
  const exports: Record<string, object> = {};
  for (const part of name === "foxpaw" ? ["", "model"] : [""]) {
    const [source, file] = [posix.join(entry, part), `${part || "index"}.js`];
    await build({
      entryPoints: [`${source}/index.ts`],
      outfile: `${folder}/${file}`,
      bundle: true,
      format: "esm",
      target: "es2022",
      minify: true,
      plugins: [...(part ? [largerCore] : []), packedWasm, pageFunctions],
    });
    copyTypes(join(TYPES, source, "index.d.ts"), folder);
    exports[part ? `./${part}` : "."] = { types: `./types/${source}/index.d.ts`, default: `./${file}` };
  }
  cpSync("LICENSE", `${folder}/LICENSE`);
  if (name === "foxpaw") cpSync("node_modules/fzstd/LICENSE", `${folder}/LICENSE-fzstd`);
  cpSync(`${entry}/README.md`, `${folder}/README.md`);
  const types = `./types/${entry}/index.d.ts`;
  const manifest = {
    name,
    version,
    description,
    license: "MIT",
    type: "module",
    engines: { node: ">=24" },
    sideEffects: false,
    types,
    exports,
  };
  writeFileSync(`${folder}/package.json`, JSON.stringify(manifest, null, 2));
}

// The add-ons have the packages with their wasm as files. They need the model planner, so one copy of the rest is enough.
const MODULES = {
  foxgate: { entry: "foxlend-wasm/ts/foxgate", folder: "foxlend-wasm/gate" },
  foxlend: { entry: "foxlend-wasm/ts/foxlend", folder: "foxlend-wasm" },
  foxpaw: { entry: "foxpaw-wasm/ts/model", folder: "foxpaw-wasm/model" },
};
const alias: Record<string, string> = { "foxpaw/model": "./target/unpacked/foxpaw.js" };
for (const [name, { entry }] of Object.entries(MODULES)) {
  alias[name] = `./target/unpacked/${name}.js`;
  const plugins = [...(name === "foxpaw" ? [largerCore] : []), wasmAsFile(`${name}.wasm`), pageFunctions];
  await build({
    entryPoints: [`${entry}/index.ts`],
    outfile: alias[name],
    bundle: true,
    format: "esm",
    target: "es2022",
    plugins,
  });
}
for (const edition of EDITIONS) {
  const outdir = `target/extension/${edition}`;
  const entryPoints = { background: `extension/background/${edition}.ts`, sidebar: "extension/sidebar/main.tsx" };
  await build({
    entryPoints,
    outdir,
    alias,
    bundle: true,
    tsconfigRaw: {},
    jsx: "automatic",
    jsxImportSource: "preact",
    charset: "utf8",
  });
  cpSync("extension/generated/core_bg.wasm", `${outdir}/core.wasm`);
  for (const [name, { folder }] of Object.entries(MODULES))
    if (name !== "foxlend" || edition === "foxlend")
      cpSync(`${folder}/generated/core_bg.wasm`, `${outdir}/${name}.wasm`);
  cpSync("extension/static", outdir, { recursive: true });
  writeFileSync(`${outdir}/manifest.json`, JSON.stringify(manifestOf(edition, version), null, 2));
}
