// Writes what installs the prebuilt `foxpaw` to target/program: its npm packages, its MCPB bundle, and its entry for
// the MCP registry.

import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { cratesIn, inAddOns, writeNotices } from "./notices.ts";

const [version = "0.0.0", binary = ""] = process.argv.slice(2);
const [OUT, NAME, PLATFORM] = ["target/program", "foxpaw-mcp", `${process.platform}-${process.arch}`];
/** Those that the release workflow builds. */
const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "darwin-x64", "win32-x64"];
/** The registry asks for a domain that its publisher holds, as Firefox does for an add-on's id. */
const SERVER = "example.foxlend/foxpaw";
const description = "Does chores on sites that you are signed in to, in your own Firefox, and proves them";
const file = basename(binary);

function write(path: string, content: object): void {
  mkdirSync(dirname(join(OUT, path)), { recursive: true });
  writeFileSync(join(OUT, path), `${JSON.stringify(content, null, 2)}\n`);
}

function copy(folder: string, ...paths: string[]): void {
  for (const path of paths) cpSync(path, join(OUT, folder, basename(path)));
}

rmSync(OUT, { recursive: true, force: true });

const optionalDependencies = Object.fromEntries(PLATFORMS.map((platform) => [`${NAME}-${platform}`, version]));
const common = { version, description, license: "MIT" };
write("launcher/package.json", {
  name: NAME,
  ...common,
  mcpName: SERVER,
  type: "module",
  bin: { foxpaw: "foxpaw.js" },
  engines: { node: ">=18" },
  optionalDependencies,
});
await build({
  entryPoints: ["foxpaw-mcp/npm/launcher.ts"],
  outfile: `${OUT}/launcher/foxpaw.js`,
  format: "esm",
  target: "node18",
});
copy("launcher", "LICENSE", "foxpaw-mcp/README.md", "foxpaw-mcp/SKILL.md");

write("platform/package.json", { name: `${NAME}-${PLATFORM}`, ...common, os: [process.platform], cpu: [process.arch] });
copy("platform", "LICENSE", binary);

write("mcpb/manifest.json", {
  manifest_version: "0.3",
  name: "foxpaw",
  ...common,
  long_description: `It needs the foxlend add-on in Firefox. Run this bundle's \`${file} install\` once, and load the add-on that it names.`,
  author: { name: "The foxlend project" },
  server: { type: "binary", entry_point: file, mcp_config: { command: `\${__dirname}/${file}`, args: ["mcp"] } },
  tools_generated: true,
  compatibility: { platforms: [process.platform] },
});
copy("mcpb", "LICENSE", binary);

const libraries = [...cratesIn([NAME], true), ...inAddOns()];
for (const folder of ["platform", "mcpb"]) writeNotices(join(OUT, folder), libraries);

write("server.json", {
  $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
  name: SERVER,
  description,
  version,
  packages: [
    {
      registryType: "npm",
      identifier: NAME,
      version,
      transport: { type: "stdio" },
      packageArguments: [{ type: "positional", value: "mcp" }],
    },
  ],
});
