// Turns each `*.page.ts` module into one self-contained function, for `scripting.executeScript({ func })`.
//
// Firefox sends that function's source text to the page, so it must not come to depend on a helper that the
// caller's own bundler adds outside it. It is therefore lowered to ES2015 here, which leaves nothing to lower, and
// none of its functions stands where `--keep-names` would give it a name.

import { type AnyNode, parse } from "acorn";
import { build, type Plugin } from "esbuild";

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === "string";

function childrenOf(node: AnyNode): AnyNode[] {
  const children = Object.values(node)
    .flat()
    .filter(isNode)
    .sort((a, b) => a.start - b.start || b.end - a.end);
  // A shorthand property has its key and its value in one place.
  return children.filter((child, index) => child.start >= (children[index - 1]?.end ?? 0));
}

/** The body of a function that runs `source`, and then its default export with the function's own arguments. */
function anonymise(source: string): string {
  const spliced = (node: AnyNode, from = node.start): string => {
    let [text, position] = ["", from];
    for (const child of childrenOf(node).filter((child) => child.start >= from)) {
      text += source.slice(position, child.start) + print(child, node);
      position = child.end;
    }
    return text + source.slice(position, node.end);
  };
  const hoisted = (statements: AnyNode[], parent: AnyNode): string => {
    const order = (statement: AnyNode): number => Number(statement.type !== "FunctionDeclaration");
    return statements
      .toSorted((a, b) => order(a) - order(b))
      .map((statement) => `${print(statement, parent)};`)
      .join("");
  };
  const print = (node: AnyNode, parent?: AnyNode): string => {
    switch (node.type) {
      case "Program":
        return hoisted(node.body, node);
      case "BlockStatement":
        return `{${hoisted(node.body, node)}}`;
      case "FunctionDeclaration":
        return `let ${node.id?.name}=Object(function${node.generator ? "*" : ""}${spliced(node, node.id?.end)})`;
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        if (node.id) break;
        return parent?.type === "Property" && (parent.method || parent.kind !== "init")
          ? spliced(node)
          : ` Object(${spliced(node)})`;
      case "ExportNamedDeclaration":
        return `return ${node.specifiers.map(({ local }) => print(local))}(...arguments)`;
      case "ClassDeclaration":
      case "ClassExpression":
        break;
      default:
        return spliced(node);
    }
    throw new Error("A page script may hold no class and no named function expression");
  };
  return print(parse(source, { ecmaVersion: "latest", sourceType: "module" }));
}

export const pageFunctions: Plugin = {
  name: "page-functions",
  setup(bundler) {
    bundler.onLoad({ filter: /\.page\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        entryPoints: [path],
        bundle: true,
        minify: true,
        write: false,
        format: "esm",
        target: "es2015",
      });
      return { contents: `export default function () {${anonymise(outputFiles[0]?.text ?? "")}}`, loader: "js" };
    });
  },
};
