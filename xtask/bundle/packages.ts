// Writes the npm packages to target/npm.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { build } from "esbuild";
import { largerCore } from "./larger-core.ts";
import { cratesIn, npmPackage, writeNotices } from "./notices.ts";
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

rmSync("target/npm", { recursive: true, force: true });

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
  const crates = cratesIn([name === "foxpaw" ? "foxpaw-model-wasm" : `${name}-wasm`]);
  writeNotices(folder, name === "foxpaw" ? [...crates, npmPackage("zstddec")] : crates);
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
