// A result says that a form was not sent, or was turned down, only where it is safe to run the goal again.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startPages } from "../../harness/pages.ts";
import { redirect } from "../../sites/server.ts";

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

const SENDERS = {
  fetch: 'fetch("/done", { method: "POST", body: "mutation" }).then(thank)',
  XMLHttpRequest: 'const x = new XMLHttpRequest(); x.open("POST", "/done"); x.onload = thank; x.send("mutation")',
};
const json = (body) => (_, response) => response.setHeader("Content-Type", "application/json") && JSON.stringify(body);
const toSignIn = (_, response) => redirect(response, "/login");
const LOGIN = '<h1>Sign in</h1><form><label>Password <input type="password"></label><button>Go</button></form>';

for (const [way, code] of Object.entries(SENDERS)) {
  test(`a sign-in page or errors that answer a ${way} are a refusal, though the page says thanks`, async () => {
    const page = `${form("Save")}<script>const thank = () => { document.body.innerHTML = "<h1>Thank you</h1>" };
      document.forms[0].onsubmit = (event) => { event.preventDefault(); ${code} }</script>`;
    for (const [answer, expected] of [
      [json({ data: { save: true } }), [true, "sent"]],
      [json({ data: null, errors: [{ message: "Not yours" }] }), [false, "rejected"]],
      [toSignIn, [false, "rejected"]],
    ]) {
      await pages.show({ "/": page, "/done": answer, "/login": LOGIN });
      const { verified, delivery } = await pages.run("city: Oslo");
      assert.deepEqual([verified, delivery], expected);
    }
  });
}

test("a form that is redirected to the sign-in is rejected, but not one whose next page is", async () => {
  for (const [answer, expected] of [
    [toSignIn, "rejected"],
    [(_, response) => redirect(response, "/next"), "unknown"],
  ]) {
    await pages.show({ "/": form("Save"), "/done": answer, "/next": toSignIn, "/login": LOGIN });
    const { needs, delivery } = await pages.run("city: Oslo");
    assert.deepEqual([needs, delivery], ["sign-in", expected]);
  }
});

test("an address that acts is a write, and a plan's never holds for it", async () => {
  await pages.show({ "/": "<h1>Items</h1>", "/items/3/delete": "<h1>Items</h1><input type=search>" });
  const steps = [{ go: "/items/3/delete" }];
  const forbidden = await pages.run({ steps, never: ["Delete"] });
  assert.deepEqual([forbidden.blockedReason, forbidden.delivery], ['the goal forbids "delete"', "unsent"]);
  assert.equal(pages.site.visits.filter(({ path }) => path.startsWith("/items")).length, 0);
  const { delivery, writes } = await pages.run(steps);
  assert.deepEqual([delivery, writes.map(({ action }) => action)], ["unknown", ["delete"]]);
});

test("a run that breaks down after its press is not called unsent", async () => {
  await pages.show(form("Save"));
  const { status, delivery } = await pages.call(async (page, tab) => {
    const { parse } = page.JSON;
    const fail = () => {
      throw new Error("unreachable executed");
    };
    const onStep = ({ operation }) => operation === "CLICK" && Object.assign(page.JSON, { parse: fail });
    return page.foxpaw.runTask(tab, "city: Oslo", { onStep }).finally(() => Object.assign(page.JSON, { parse }));
  }, pages.tab);
  assert.deepEqual([status, delivery], ["error", "unknown"]);
});
