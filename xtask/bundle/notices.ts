// The licences of other people's code in what we ship, most of which ask to go with each copy.

import { execFileSync } from "node:child_process";
import { globSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const WASM = "wasm32-unknown-unknown";
const REGISTRIES = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");

/** Someone else's library. Some crates name their licence, and carry no text of it. */
export interface Library {
  name: string;
  licence: string;
  folder: string;
}

/** Those that are linked into some of our crates, for wasm or for this system. */
export function cratesIn(ours: string[], isNative = false): Library[] {
  const tree = ["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}|{l}", "--no-dedupe"];
  const which = [...ours.map((name) => `--package=${name}`), ...(isNative ? [] : [`--target=${WASM}`])];
  const lines = execFileSync("cargo", [...tree, ...which], { encoding: "utf8", maxBuffer: 1 << 26 });
  // Our own have their path after their version.
  return [...new Set(lines.match(/^\S+ v[^\s|]+\|.*$/gm))].map((line) => {
    const [name = "", licence = ""] = line.split("|");
    const [folder = ""] = globSync(`*/${name.replace(" v", "-")}`, { cwd: REGISTRIES });
    if (!folder) throw new Error(`the source of ${name} is not in ${REGISTRIES}`);
    return { name, licence, folder: join(REGISTRIES, folder) };
  });
}

export function npmPackage(name: string): Library {
  const folder = join("node_modules", name);
  const { version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { name: `${name} v${version}`, licence: license, folder };
}

/** All that the add-ons hold. */
export const inAddOns = (): Library[] => [
  ...cratesIn(["extension-core", "foxgate-wasm", "foxlend-wasm", "foxpaw-model-wasm"]),
  ...["idb", "preact"].map(npmPackage),
];

/** Lists the libraries, and then gives each text once. */
export function writeNotices(into: string, libraries: Library[]): void {
  const all = [...new Map(libraries.map((own) => [own.name, own])).values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  const texts = all.flatMap(({ name, folder }) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name))
      .map((file) => ({ name, text: readFileSync(join(folder, file.name), "utf8").trim() })),
  );
  const parts = [...Map.groupBy(texts, ({ text }) => text)].map(
    ([text, users]) => `${users.map(({ name }) => name).join(", ")}:\n\n${text}`,
  );
  const list = all.map(({ name, licence }) => `${name}: ${licence}`).join("\n");
  writeFileSync(join(into, "THIRD-PARTY-LICENSES.txt"), `${[list, ...parts].join(`\n\n${"-".repeat(80)}\n`)}\n`);
}
