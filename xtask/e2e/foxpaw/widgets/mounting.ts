// How a widget is mounted: labelled for its goal, and reporting its own state by `set`.

import type { PlanInput } from "foxpaw";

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
