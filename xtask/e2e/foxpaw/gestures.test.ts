// What a person does, as `followGestures` tells it. `RECORD=1` keeps that for foxpaw-core's tests of recording.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { startHarness } from "../../harness/extension.ts";
import { show, worded } from "../../harness/person.ts";
import { until } from "../../scripts/firefox.ts";
import { depot } from "../../sites/depot.ts";
import { html, serve } from "../../sites/server.ts";

const { routes } = depot();
const days = Array.from(
  { length: 4 },
  (_, at) =>
    `<button type="button" onclick="due.value = '2027-0' + month.textContent + '-0${at + 1}'; picker.hidden = true">${at + 1}</button>`,
);
routes["/picker"] = () =>
  html(
    "Booking",
    `<form method="post" action="/"><label>Due <input id="due" readonly onclick="picker.hidden = false"></label>
    <div id="picker" role="dialog" hidden><span id="month">1</span><button type="button" id="on" onclick="month.textContent++">Next month</button>${days.join("")}</div>
    <label>PIN <input type="password"></label><button id="book">Book</button></form>`,
  );
routes["/widgets"] = () =>
  html(
    "Pool",
    `<h1>Pool nightly</h1><button role="switch" aria-checked="true" aria-label="Pause" onclick="ariaChecked = 'false'; ariaLabel = 'Resume'">●</button>
    <table><tr><td><label for="size">Size:</label><td><input id="size"><tr><td><label for="zone">Zone:</label><td><input id="zone"></table>`,
  );
routes["/namesakes"] = () =>
  html(
    "Users",
    `<form><label>User <input name="a"></label><button>Filter</button></form>
    <form method="post"><label>User <input name="b"></label><label>Team <input name="c"></label><button>Add</button></form>`,
  );
const stock = (name, count) =>
  `<tr style="cursor: pointer" onclick="location = '/new'"><td><input type="checkbox"><td>${name}<td>${count}`;
routes["/stock"] = () =>
  html("Stock", `<table><thead><tr><th><th>Name<th>Count</thead>${stock("Tea urn", 4)}${stock("Gazebo", 60)}</table>`);
const section = (name) => `<li><a href="/${name}" style="text-transform: capitalize">${name}</a>`;
const sections = `<ul>${["invoice", "customer", "note"].map(section).join("")}</ul>`;
routes["/invoice"] = () => html("Office", `${sections}<h1>Invoice</h1>`);
routes["/customer"] = () =>
  html("Office", `${sections}<h1>Customer</h1><table><thead><tr><th>Name<th>City<tbody><tr><td>Ana<td>Oslo</table>`);
const saving = (name) =>
  `<form method="post" action="/"><label>${name} <input name="${name}"></label><button>Save</button></form>`;
routes["/two-forms"] = () => html("Task", saving("Comment") + saving("Title"));
routes["/framed"] = () => html("Frame", '<iframe src="/new" width="600" height="400"></iframe>');
const site = await serve((visit, response) => routes[visit.path]?.(visit, response));
const harness = await startHarness();
after(() => harness.close().then(site.close));

async function followed(name, path, act) {
  const url = `http://depot.test:${site.port}${path}`;
  const tab = await harness.open(url);
  const page = await until("the tab", async () => (await harness.browser.pages()).find((own) => own.url() === url));
  await harness.call((page, tab) => {
    [page.heard, page.stopper] = [[], new page.AbortController()];
    page.following = page.foxpaw.followGestures(tab, (own) => page.heard.push(own), {
      notice: "On",
      signal: page.stopper.signal,
    });
  }, tab);
  await act(page);
  const heard = await harness.call(({ stopper, following, heard }) =>
    Promise.all([stopper.abort(), following]).then(() => heard),
  );
  await page.close();
  const lines = heard.map((own) => JSON.stringify(own).replaceAll(`:${site.port}`, ""));
  if (process.env.RECORD) {
    mkdirSync("foxpaw-core/tests/gestures", { recursive: true });
    writeFileSync(`foxpaw-core/tests/gestures/${name}.jsonl`, `${[...new Set(lines)].join("\n")}\n`);
  }
  return heard;
}

const pressed = (heard) =>
  heard
    .filter(({ kind }) => kind === "press")
    .map(({ nodes, page }) => page.controls.find(({ node }) => node === nodes[0])?.label);

test("presses are told across page loads, each with the page before it", async () => {
  const moves = [["[name=q]", "saw\n"], worded("Hand Saw XL"), worded("Delete"), "form button"];
  const heard = await followed("search-and-delete", "/tools", (page) => show(page, moves));
  assert.deepEqual(pressed(heard).slice(1), ["Hand Saw XL", "Delete", "Yes, delete it"]);
});

test("a password is never told, and a page's own clicks are not a person's", async () => {
  const heard = await followed("date-picker", "/picker", async (page) => {
    await show(page, ["#due", "#on", "#on", worded("3", "button"), ["[type=password]", "Tulip-77"]]);
    await page.evaluate(() =>
      document.querySelector("#book").dispatchEvent(new PointerEvent("pointerdown", { bubbles: true })),
    );
    await show(page, ["#book"]);
  });
  assert.deepEqual(pressed(heard), ["Due", "Next month", "Next month", "3", "PIN", "Book"]);
  assert.doesNotMatch(JSON.stringify(heard), /Tulip/);
});

test("what is typed in a frame is told", async () => {
  const heard = await followed("in-a-frame", "/framed", async (page) => {
    const frame = Object.assign(await until("the frame", () => page.frames()[1]), { keyboard: page.keyboard });
    await show(frame, [["[name=name]", "Rake"], ["[name=status]", "Lent"], "form button"]);
  });
  assert.ok(heard.some(({ typed }) => typed.some(({ value }) => value === "Rake")));
});

test("a switch is told by the name that it had before the click", async () => {
  const heard = await followed("switch-and-table", "/widgets", (page) => show(page, ["button", ["#size", "4"]]));
  assert.deepEqual(pressed(heard)[0], "Pause");
});

test("fields of one name are told apart by their nodes", async () => {
  const heard = await followed("namesakes", "/namesakes", (page) =>
    show(page, [
      ["[name=b]", "ivo"],
      ["[name=c]", "Red"],
    ]),
  );
  const { typed, page } = heard.find((own) => own.typed.length > 0);
  assert.equal(page.controls.find(({ node }) => node === typed[0].node).name, "b");
});

test("a click on a row that opens as a whole is told with that row", async () => {
  const heard = await followed("opening-row", "/stock", (page) => show(page, [worded("Gazebo", "td")]));
  const { nodes, page } = heard.find(({ kind }) => kind === "press");
  assert.ok(page.regions.some(({ node, cells }) => nodes.includes(node) && cells?.includes("Gazebo")));
});

test("a link that a style shows in capitals is told by its own label", async () => {
  const heard = await followed("section", "/invoice", (page) => show(page, [worded("customer")]));
  assert.deepEqual(pressed(heard), ["customer"]);
});

test("of two buttons with one name, the one that was pressed is told", async () => {
  const heard = await followed("two-forms", "/two-forms", (page) =>
    show(page, [["[name=Title]", "Oil"], "form + form button"]),
  );
  const { nodes, page } = heard.findLast(({ kind }) => kind === "press");
  assert.equal(page.controls.at(-1).node, nodes[0]);
});
