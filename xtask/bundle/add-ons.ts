// Writes the two extensions to target/extension.

import { cpSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { EDITIONS, manifestOf } from "../../extension/manifest.ts";
import { largerCore } from "./larger-core.ts";
import { inAddOns, writeNotices } from "./notices.ts";
import { wasmAsFile } from "./packed-wasm.ts";
import { pageFunctions } from "./page-function.ts";

const [version = "0.0.0"] = process.argv.slice(2);

rmSync("target/extension", { recursive: true, force: true });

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
const libraries = inAddOns();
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
  writeNotices(outdir, libraries);
  cpSync("extension/static", outdir, { recursive: true });
  writeFileSync(`${outdir}/manifest.json`, JSON.stringify(manifestOf(edition, version), null, 2));
}
