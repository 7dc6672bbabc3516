// How a widget is mounted: labelled for its goal, and reporting its own state by `set`.

import { build } from "esbuild";
import type { PlanInput } from "foxpaw";
import type { Routes } from "../../../harness/pages.ts";

/** By name: the source, the goal, and the state that the server must receive. */
export type Widgets = Record<string, readonly [source: string, goal: string | PlanInput, state: string]>;

const REACT = `import { createElement as h, useState } from "react"; import { createRoot } from "react-dom/client";
  const mount = (initial, view) => createRoot(root).render(h(() => { const [v, setV] = useState(initial); set(v); return view(v, setV) }));
  const label = (text) => h("label", { htmlFor: "w", id: "l" }, text);`;
export const react = (imports: string, initial: string, view: string): string =>
  `${REACT} ${imports}; mount(${initial}, (v, setV) => h("div", null, ${view}));`;
export const plain = (imports: string, markup: string, code: string): string =>
  `${imports}; root.innerHTML = ${JSON.stringify(markup)}; const w = document.getElementById("w"); ${code}`;

export const FRUITS = '["Apple", "Cherry", "Plum"]';
export const CHOICES = `${FRUITS}.map((label) => ({ label, value: label }))`;
export const SELECT =
  '<label for="w">Fruit</label><select id="w"><option value="">Choose<option>Apple<option>Cherry<option>Plum</select>';
export const FRUIT = ["fruit: Cherry", "Cherry"] as const;
export const TWO_FRUITS = ["fruit: Apple and Plum", "Apple,Plum"] as const;

/** For plug-ins that look for jQuery among the globals. */
export const JQUERY = 'const $ = window.$ = window.jQuery = require("jquery")';

/** The routes `/app.js` and `/app.css`, for a source that imports libraries. */
export async function bundled(contents: string): Promise<Routes> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    write: false,
    outfile: "app.js",
    external: ["*.woff", "*.woff2", "*.ttf", "*.eot", "*.svg", "*.png", "https://*"],
    define: { "process.env.NODE_ENV": '"production"' },
  });
  const file =
    (type: string, index: number): Routes[string] =>
    (_, response) =>
      response.setHeader("Content-Type", `${type}; charset=utf-8`) && (outputFiles[index]?.text ?? "");
  return { "/app.js": file("text/javascript", 0), "/app.css": file("text/css", 1) };
}

/** A page that is one React component, `App`. */
export const application = async (source: string): Promise<Routes> => ({
  "/": '<link rel="stylesheet" href="/app.css"><div id="root"></div><script src="/app.js"></script>',
  ...(await bundled(`import { createElement as h, useEffect, useRef, useState } from "react"; import { createRoot } from "react-dom/client";
    ${source}; createRoot(root).render(h(App))`)),
});
