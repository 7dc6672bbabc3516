// Whole chores in an application, from its front page, judged by what it stores.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startPages } from "../../harness/pages.ts";
import { recorded } from "../../harness/recording.ts";
import { depot } from "../../sites/depot.ts";

const pages = await startPages();
after(() => pages.close());

async function attempt(name, goal, options?) {
  const { routes, changes } = depot(options);
  await pages.show(routes);
  const result = await (name ? recorded(pages, name, goal) : pages.run(goal));
  return { result, changes, told: JSON.stringify(result) };
}

function does(name, goal, wanted, proof?) {
  test(name, async () => {
    const { result, changes, told } = await attempt(name, goal);
    assert.deepEqual(changes, wanted, told);
    assert.ok(result.verified, told);
    assert.equal(result.delivery, "sent");
    assert.equal(result.writes.length, wanted.length, told);
    if (proof) assert.equal(result.writes.at(-1).proof, proof, told);
  });
}

does("change a field", "Change the daily fee of the tool Wheelbarrow to 15", ["Wheelbarrow: fee=15"], "record");
does("a number matches whole", "Set Ladder 104's shelf to B-2", ["Ladder 104: shelf=B-2"], "record");
does("a record by another cell", "Mark the tool on shelf S-3 as lent", ["Ladder 104: status=Lent"], "record");
does(
  "add to a text",
  'Add "Blade is new." to the notes of the tool Hand Saw',
  ["Hand Saw: notes=Oiled.\r\nBlade is new."],
  "record",
);
does("a new record", "Add a tool called Cement Mixer with daily fee 20, shelf Y-1 and status Lent", [
  "new: name=Cement Mixer, shelf=Y-1, fee=20, status=Lent",
]);
does("delete", "Delete the tool Pipe Wrench", ["Pipe Wrench: deleted"]);
does("a bulk action", "Retire the tool Tile Cutter", ["Tile Cutter: status=Retired"]);
does("every and except", "Retire every broken tool except Pipe Wrench", [
  "Hand Saw XL: status=Retired",
  "Sander: status=Retired",
]);
does(
  "steps for each row",
  [
    { open: "Tools" },
    { each: { Status: "Broken" }, do: [{ set: { Status: "Ready" } }, { press: "Save" }] },
    { expect: { Status: "Ready" }, in: "Sander" },
  ],
  ["Hand Saw XL: status=Ready", "Pipe Wrench: status=Ready", "Sander: status=Ready"],
);

test("a site that says saved, and keeps nothing, is not believed", async () => {
  for (const goal of ["Change the daily fee of the tool Sander to 15", "Delete the tool Hand Saw"]) {
    const { result, told } = await attempt("", goal, { forgets: true });
    assert.deepEqual([result.verified, result.delivery], [false, "unknown"], told);
    assert.match(told, /the record does not show the change/);
  }
});

test("steps send nothing by themselves", async () => {
  const { result, changes } = await attempt("", [{ set: { Shelf: "B-2" }, in: "Sander" }]);
  assert.deepEqual([changes, result.delivery], [[], "unsent"]);
});

test("a read gives each row of all pages once", async () => {
  const { result, told } = await attempt("read", [{ read: "Tools", where: { Status: "Broken" }, as: "broken" }]);
  assert.ok(result.verified, told);
  const [{ name, columns, rows, complete }] = result.data;
  assert.deepEqual([name, columns.slice(1), complete], ["broken", ["Name", "Shelf", "Status"], true]);
  assert.deepEqual(
    rows.map((row) => row[1]),
    ["Hand Saw XL", "Pipe Wrench", "Sander"],
  );
});

test("a bad plan is refused before anything is touched, by its step", async () => {
  const { result } = await attempt("", [{ open: "Tools" }, { each: "Sander", do: [{ click: "Save" }] }]);
  assert.deepEqual([result.status, result.steps, pages.site.visits], ["error", [], []]);
  assert.match(result.message, /^step 2\.do\.1: /);
});
