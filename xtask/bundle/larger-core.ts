import { resolve } from "node:path";
import type { Plugin } from "esbuild";

/** `foxpaw/model` is the same TypeScript, on the module that has the model planner too. */
export const largerCore: Plugin = {
  name: "larger-core",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.\/generated\/core/ }, ({ path }) => {
      const [file = "", query] = path.split("?");
      return { path: resolve("foxpaw-wasm/model/ts", file), ...(query && { suffix: `?${query}` }) };
    });
  },
};
