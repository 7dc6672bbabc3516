// Writes the npm packages to target/npm, and the extensions, built on those packages, to target/extension.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { EDITIONS, manifestOf } from "../../extension/manifest.ts";
import { packedWasm } from "./packed-wasm.ts";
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

for (const folder of ["target/npm", "target/extension"]) rmSync(folder, { recursive: true, force: true });

for (const { name, entry, description } of PACKAGES) {
  const folder = `target/npm/${name}`;
  const plugins = [packedWasm, pageFunctions];
  await build({
    entryPoints: [`${entry}/index.ts`],
    outfile: `${folder}/index.js`,
    bundle: true,
    format: "esm",
    target: "es2022",
    minifySyntax: true,
    minifyWhitespace: true,
    plugins,
  });
  copyTypes(join(TYPES, entry, "index.d.ts"), folder);
  cpSync("LICENSE", `${folder}/LICENSE`);
  if (name === "foxpaw") cpSync("node_modules/fzstd/LICENSE", `${folder}/LICENSE-fzstd`);
  cpSync(`${entry}/README.md`, `${folder}/README.md`);
  const types = `./types/${entry}/index.d.ts`;
  const exports = { ".": { types, default: "./index.js" } };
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

const alias = Object.fromEntries(PACKAGES.map(({ name }) => [name, `./target/npm/${name}/index.js`]));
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
  cpSync("extension/static", outdir, { recursive: true });
  writeFileSync(`${outdir}/manifest.json`, JSON.stringify(manifestOf(edition, version), null, 2));
}
