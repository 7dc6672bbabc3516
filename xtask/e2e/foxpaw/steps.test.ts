// Refs, sections, keys, hovering, waiting, going back, and what a step that fails gives.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startPages } from "../../harness/pages.ts";
import { html } from "../../sites/server.ts";

const pages = await startPages();
after(() => pages.close());

const SAY = `<p id=said role=status></p><script>const store = (body) => fetch("/done", { method: "POST", body: JSON.stringify(body) }).then(() => { said.textContent = "Saved successfully: " + Object.values(body) })</script>`;
const form = (fields) => `<form method=post action=/done>${fields}<button>Save</button></form>`;

async function does(routes, steps, posts, options?) {
  if (routes) await pages.show(routes);
  const result = await pages.run(steps, options);
  assert.deepEqual([pages.posts(), result.verified], [posts, true], JSON.stringify(result));
  return result;
}

async function stops(routes, steps, why) {
  if (routes) await pages.show(routes);
  const result = await pages.run(steps);
  assert.deepEqual([pages.posts(), result.verified], [[], false], JSON.stringify(result));
  assert.match(result.checks.find(({ ok }) => !ok).evidence, why);
  return result;
}

const refs = async (label) =>
  (await pages.call(({ foxpaw }, tab) => foxpaw.snapshot(tab), pages.tab)).controls
    .filter((own) => own.label === label)
    .map(({ id }) => ({ ref: id }));

const ADDRESSES = form(`<h1>Customer</h1><h3>Billing address</h3><label>Street <input name=billing></label>
  <h3>Delivery address</h3><label>Street <input name=delivery></label><label>Street <textarea name=note></textarea></label>`);
const person = (town) => `<tr><td>Sam Orr<td>${town}<td><button onclick="store({ remind: '${town}' })">Remind</button>`;
const PEOPLE = `<table><tr><th>Name<th>Town<th>${person("Leeds")}${person("York")}</table>${SAY}`;

test("a ref is that very control, and what ran names it", async () => {
  await pages.show(PEOPLE);
  const { ran } = await does(undefined, [{ press: (await refs("Remind"))[1] }], [{ remind: "York" }]);
  assert.deepEqual(ran, [{ press: { name: "Remind", row: { Name: "Sam Orr", Town: "York" } } }]);
  await does(PEOPLE, ran, [{ remind: "York" }]);
  await pages.show(ADDRESSES);
  const steps = [{ set: [{ field: (await refs("Street"))[1], value: "Elm" }] }, { submit: true }];
  await does(undefined, steps, [{ billing: "", delivery: "Elm", note: "" }]);
});

test("a ref that the page lacks, or that is forbidden, stops the run before its first write", async () => {
  await stops(
    PEOPLE,
    [{ press: { name: "Remind", nth: 1 } }, { press: { ref: "0:999" } }],
    /no control with the ref 0:999/,
  );
  await stops(undefined, { steps: [{ press: (await refs("Remind"))[0] }], never: ["Remind"] }, /forbids/);
});

test("a field is told by its section or its role", async () => {
  const steps = [
    { set: { Street: "Oak" }, in: "Billing address" },
    { set: [{ field: { name: "Street", role: "textarea", in: "Delivery" }, value: "Ash" }] },
    { press: "Save" },
  ];
  await does(ADDRESSES, steps, [{ billing: "Oak", delivery: "", note: "Ash" }]);
});

test("each target of a step that has failed works as it is", async () => {
  const { targets } = await stops(PEOPLE, [{ press: "Remind", in: "Sam Orr" }], /fits more than one/);
  assert.equal(targets.length, 2);
  await does(PEOPLE, [{ press: targets[0] }], [{ remind: "Leeds" }]);
  await does(
    PEOPLE,
    [{ press: (await stops(PEOPLE, [{ press: "Remind" }], /more than one/)).targets[1] }],
    [{ remind: "York" }],
  );
  const fields = (await stops(ADDRESSES, [{ set: { Street: "Elm" } }, { submit: true }], /alike/)).targets;
  await does(
    ADDRESSES,
    [{ set: [{ field: fields[0], value: "Elm" }] }, { submit: true }],
    [{ billing: "Elm", delivery: "", note: "" }],
  );
});

const CHAT = `<label>Message <textarea onkeydown="if (event.ctrlKey && event.key === 'Enter') { store({ text: value }); value = '' }"></textarea></label>${SAY}`;
const SHORTCUT = `<h1>Inbox</h1>${SAY}<script>addEventListener("keydown", ({ code }) => code === "KeyE" && store({ archived: "yes" }))</script>`;

test("a key sends as a press does", async () => {
  await does(CHAT, [{ set: { Message: "Hello" } }, { key: "ctrl+enter" }], [{ text: "Hello" }]);
  await does(
    form("<label>City <input name=city></label>"),
    [{ set: { City: "Oslo" } }, { key: "Enter", on: "City" }],
    [{ city: "Oslo" }],
  );
  await does(SHORTCUT, [{ key: "e" }], [{ archived: "yes" }]);
});

test("a key passes the gate: its approval, `never`, and a button that no step names", async () => {
  await pages.show(SHORTCUT);
  const asked = await pages.call(async ({ foxpaw }, tab) => {
    const labels = [];
    await foxpaw.runTask(tab, [{ key: "Escape" }, { key: "e" }], {
      approveAll: true,
      approve: ({ label }) => !labels.push(label),
    });
    return labels;
  }, pages.tab);
  assert.deepEqual([asked, pages.posts()], [["the key e"], []]);
  await stops(SHORTCUT, { steps: [{ key: "e" }], never: ["Archive"] }, /may press anything/);
  await pages.show(form("<label>City <input name=city></label>").replace("Save", "Delete account"));
  assert.deepEqual(
    [(await pages.run([{ set: { City: "Oslo" } }, { key: "Enter" }])).verified, pages.posts()],
    [false, []],
  );
});

test("Escape closes what a press has opened", async () => {
  const page = `<button onclick="d.showModal()">Help</button><dialog id=d>Ask us. <a href=/done>More</a></dialog><button onclick="store({ a: 'b' })">Archive</button>${SAY}`;
  const { steps } = await does(page, [{ press: "Help" }, { key: "Escape" }, { press: "Archive" }], [{ a: "b" }]);
  assert.equal(steps.length, 3);
});

test("hovering opens a menu, whether a style or a script does that", async () => {
  const menu = (how) =>
    `<style>li ul { display: none } .css:hover ul { display: block }</style><ul><li ${how}><a href=#>Tools</a><ul><li><button onclick="store({ a: 'b' })">Rebuild</button></ul></ul>${SAY}`;
  for (const how of ["class=css", `onmouseenter="lastChild.style.display = 'block'"`])
    await does(menu(how), [{ hover: "Tools" }, { press: "Rebuild" }], [{ a: "b" }]);
});

test("a wait ends when the page shows it, which also confirms the press before it", async () => {
  const page = `<button onclick="fetch('/done', { method: 'POST', body: '{}' }); setTimeout(() => { p.textContent = 'The index has 12 entries' }, 4500)">Rebuild</button><p id=p></p>`;
  await does(page, [{ press: "Rebuild" }, { wait: "12 entries" }], [{}]);
  await stops(page, [{ wait: "12 entries", seconds: 1 }], /^after 1 s/);
});

test("a page with no script is loaded again while it is waited on", async () => {
  let loads = 0;
  const jobs = () =>
    html(
      "Jobs",
      `<table><tr><th>Job<th>Status<tr><td>Import<td>Done<tr><td>Backup<td>${++loads > 2 ? "Done" : "Queued"}</table>`,
    );
  await does({ "/": jobs }, [{ wait: { Status: "Done" }, in: "Backup" }], []);
  assert.equal(loads, 3);
});

const OPENERS = {
  "a named target": '<a href="/note" target="notes">Note</a>',
  "the page's base target": '<base target="_blank"><a href="/note">Note</a>',
  "window.open": "<button onclick=\"window.open('/note').focus()\">Note</button>",
  "a window that gets its address later":
    "<button onclick=\"const own = window.open(); fetch('/note').then(() => { own.location.href = '/note' })\">Note</button>",
};
for (const [name, opener] of Object.entries(OPENERS)) {
  test(`steps go on in the tab of ${name}, and back returns from it`, async () => {
    const routes = { "/": `<h1>Desk</h1>${opener}`, "/note": form("<label>Text <input name=text></label>") };
    await does(routes, [{ press: "Note" }, { set: { Text: "Hi" } }, { submit: true }], [{ text: "Hi" }]);
    await does(routes, [{ press: "Note" }, { expect: "Text" }, { back: true }, { expect: "Desk" }], []);
    assert.equal(
      await pages.call(({ browser }) => browser.tabs.query({ url: "http://app.test/*" }).then(({ length }) => length)),
      1,
    );
  });
}

test("back, as a run's first step, goes by the tab's history", async () => {
  await does({ "/": '<h1>Desk</h1><a href="/done">Note</a>' }, [{ open: "Note" }], []);
  await does(undefined, [{ back: true }, { expect: "Desk" }], []);
});

test("an each takes ranges, alternatives and empty cells", async () => {
  const row = ([name, state, sum, note]) =>
    `<tr><td>${name}<td>${state}<td>${sum}<td>${note}<td><button onclick="store({ name: '${name}' })">Remind</button>`;
  const rows = [
    ["Ada", "Due", 10, ""],
    ["Bo", "Late", 50, ""],
    ["Cy", "Paid", 20, ""],
    ["Di", "Due", 51, ""],
    ["Ed", "Due", 20, "Called"],
  ];
  const each = { State: ["Due", "Late"], Sum: { atLeast: 10, atMost: 50 }, Note: null };
  const page = `<table><tr><th>Name<th>State<th>Sum<th>Note<th>${rows.map(row).join("")}</table>${SAY}`;
  const { ran } = await does(page, [{ each, do: [{ press: "Remind" }] }], [{ name: "Ada" }, { name: "Bo" }]);
  await does(page, ran, [{ name: "Ada" }, { name: "Bo" }]);
});
