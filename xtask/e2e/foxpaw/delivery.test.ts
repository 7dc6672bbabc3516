// A result says that a form was not sent, or was turned down, only where it is safe to run the goal again.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startPages } from "../../harness/pages.ts";

const pages = await startPages();
after(() => pages.close());

const form = (button, more = "") =>
  `<form method="post" action="/done"><label>City <input name="city"></label>${more}<button>${button}</button></form>`;
const answering = (statusCode, text) => (_, response) => Object.assign(response, { statusCode }) && text;
const PLAN = '<form method="post"><label>Plan <select><option>Junior</select></label><button>Save</button></form>';

const CASES = [
  ["it is thanked for", "city: Oslo", form("Save"), "<h1>Thank you</h1>", "sent"],
  ["a value has no field", "city: Oslo, plan: Gold", form("Save"), "", "unsent"],
  ["the site objects", "city: Oslo", form("Save"), answering(422, "That city is invalid"), "rejected"],
  ["the server fails", "city: Oslo", form("Save"), answering(502, "Bad gateway"), "unknown"],
  ["something went wrong", "city: Oslo", form("Save"), `<p>Something went wrong</p>${form("Save")}`, "unknown"],
  ["thanks stand beside bad news", "city: Oslo", form("Save"), "<p>Oslo was added</p><p>Rome: declined</p>", "unknown"],
  ["a later step cannot be filled", "city: Oslo, plan: Gold", form("Continue"), PLAN, "unsent"],
  [
    "Continue was the last step",
    "city: Oslo, plan: Gold",
    form("Continue"),
    "<h1>Thank you</h1><button>Create another</button>",
    "unknown",
  ],
];

for (const [name, goal, first, second, expected] of CASES) {
  test(`${name}: ${expected}`, async () => {
    await pages.show({ "/": first, "/done": second });
    assert.equal((await pages.run(goal)).delivery, expected);
  });
}
