// `cargo xtask bench`.

import { main } from "../scripts/firefox.ts";
import { forms } from "./forms.ts";
import { foxlend } from "./foxlend.ts";
import { foxpaw } from "./foxpaw.ts";
import { printRows } from "./measure.ts";

const [suite, corpus = ""] = process.argv.slice(2);

await main(async () => {
  if (suite === "forms") await forms(corpus);
  else printRows([...(suite === "foxpaw" ? [] : await foxlend()), ...(suite === "foxlend" ? [] : await foxpaw())]);
  return true;
});
