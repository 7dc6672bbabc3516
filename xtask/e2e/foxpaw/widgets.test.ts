// Widget libraries from npm, judged by the state that each library itself holds when the form is sent.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startPages } from "../../harness/pages.ts";
import { BASICS } from "./widgets/basics.ts";
import { EDITORS } from "./widgets/editors.ts";
import { KITS } from "./widgets/kits.ts";
import { bundled } from "./widgets/mounting.ts";
import { PICKERS } from "./widgets/pickers.ts";

const WIDGETS = { ...BASICS, ...EDITORS, ...PICKERS, ...KITS };

const pages = await startPages();
after(() => pages.close());

const PAGE = `<link rel="stylesheet" href="/app.css"><form method="post" action="/done"><div id="root"></div>
  <input type="hidden" name="state" id="state"><p><button>Send</button></p></form>
  <script>const set = (value) => { state.value = String(value) }</script><script src="/app.js"></script>`;

const mount = async (contents) => pages.show({ "/": PAGE, ...(await bundled(contents)) });

for (const [name, [contents, goal, state]] of Object.entries(WIDGETS)) {
  test(name, async () => {
    await mount(contents);
    const result = await pages.run(goal);
    const seen = JSON.stringify(
      result.verified
        ? result
        : [result, await pages.call(({ foxpaw }, tab) => foxpaw.snapshot(tab).then(foxpaw.pageText), pages.tab)],
    );
    assert.deepEqual(
      pages.posts().map((post) => post.state),
      [state],
      seen,
    );
    assert.ok(result.verified, seen);
  });
}

for (const name of ["downshift", "react-select", "react-select, several", "Tom Select"]) {
  test(`${name}: typed text that is no choice is not sent`, async () => {
    await mount(WIDGETS[name][0]);
    assert.deepEqual([(await pages.run("fruit: Apple and Mango")).verified, pages.posts()], [false, []]);
  });
}
