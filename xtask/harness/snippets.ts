// The code blocks of the manual, so that tests run what people copy.

import { readFileSync } from "node:fs";

/** The examples and names of the last release, which must all go on working. */
export const RELEASED = "xtask/e2e/adoption/released/0.3.0";

/** Each block of that language in a Markdown file. */
export const snippets = (file: string, language: string): string[] =>
  [...readFileSync(file, "utf8").matchAll(/^```(\w+)\n([\s\S]*?)^```$/gm)].flatMap(([, own, code = ""]) =>
    own === language ? [code] : [],
  );

/** The example on a crate's front page, as a program. */
export function frontPageExample(crate: string): string {
  const page = readFileSync(`${crate}/src/lib.rs`, "utf8").replace(/^\/\/! ?(# )?/gm, "");
  return `fn main() -> Result<(), impl std::fmt::Debug> {\n${page.split("```")[1]}}\n`;
}
