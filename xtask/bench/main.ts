// `cargo xtask bench`.

import { main } from "../scripts/firefox.ts";
import { agents } from "./agents.ts";
import { apps } from "./apps.ts";
import { forms } from "./forms.ts";
import { foxlend } from "./foxlend.ts";
import { foxpaw } from "./foxpaw.ts";
import { jobs } from "./jobs.ts";
import { printRows, type Row } from "./measure.ts";
import { model } from "./model.ts";
import { packages } from "./packages.ts";
import { peers } from "./peers.ts";
import { reading } from "./reading.ts";
import { recipes } from "./recipes.ts";
import { scope } from "./scope.ts";
import { sheet } from "./sheet.ts";
import { snapshots } from "./snapshots.ts";
import { start } from "./start.ts";

const USUAL = { foxlend, foxpaw, agents, start, packages };
const SUITES: Record<string, (corpus: string) => Promise<Row[]>> = { ...USUAL, sheet, snapshots, reading, peers };

const [suite, corpus = ""] = process.argv.slice(2);

await main(async () => {
  if (suite === "forms") return forms(corpus).then(() => true);
  if (suite === "apps") return apps(corpus);
  if (suite === "recipes") return recipes(corpus);
  if (suite === "jobs") return jobs(corpus);
  if (suite === "model") return model(corpus);
  if (suite === "scope") return scope(corpus);
  const rows: Row[] = [];
  for (const name of suite ? [suite] : Object.keys(USUAL)) rows.push(...((await SUITES[name]?.(corpus)) ?? []));
  printRows(rows);
  return true;
});
