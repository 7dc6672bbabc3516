// `cargo xtask run` with no arguments: Firefox on a throwaway profile, with the extension loaded.

import { resolve } from "node:path";
import { launch, main } from "./firefox.ts";

await main(async () => {
  console.error("==> Starting Firefox");
  const firefox = await launch({ extension: resolve("target/extension/foxlend"), headless: false });
  console.error("The toolbar button opens the sidebar. Close Firefox to end.");
  await firefox.inside.close();
  return new Promise((done) => firefox.browser.process()?.once("exit", () => done(true)));
});
