// The direction of imports, as docs/architecture.md states it.

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

const MAY_USE = {
  base: [],
  loans: ["base"],
  model: ["base"],
  history: ["base"],
  runs: ["base", "model", "history"],
  recipes: ["base", "model", "history", "runs"],
  sheets: ["base", "model", "history", "runs", "recipes"],
  jobs: ["base", "loans", "model", "history", "runs", "recipes", "sheets", "agents"],
  agents: ["base", "loans", "model", "history", "runs", "recipes", "sheets"],
};

const imports = globSync("{extension,foxlend-wasm,foxpaw-wasm}/**/*.{ts,tsx}").flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(/^(?:import|export) (type )?(?:[^";]* from )?"(\.[^"]*)"/gm)].map(
    ([, type, path]) => ({ from: file, to: join(dirname(file), path), isType: Boolean(type) }),
  ),
);
const among = (isWrong) => imports.filter(isWrong).map(({ from, to }) => `${from} imports ${to}`);

test("nothing that ships imports from xtask", () => {
  assert.ok(imports.length > 100);
  assert.deepEqual(
    among(({ to }) => to.startsWith("xtask")),
    [],
  );
});

test("a feature of the extension imports only those below it", () => {
  function isUpward({ from, to, isType }) {
    const [[, side, own, file], [, otherSide, other]] = [from.split("/"), to.split("/")];
    if (!from.startsWith("extension") || !["background", "sidebar"].includes(otherSide)) return false;
    // The sidebar knows the types of the background page's answers.
    if (side !== otherSide) return !(isType && side === "sidebar");
    // In the sidebar, a job is one of the recipes.
    if (side === "sidebar" && own === "recipes" && other === "jobs") return false;
    return file !== undefined && own !== other && !MAY_USE[own].includes(other);
  }
  assert.deepEqual(among(isUpward), []);
});
