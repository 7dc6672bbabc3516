// The ways in which applications lay out their lists, menus and dialogs. Judged by what the server gets.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startPages } from "../../harness/pages.ts";
import { checksOn, KEEPS, POST } from "../../harness/posting.ts";
import { html } from "../../sites/server.ts";

const pages = await startPages();
const check = checksOn(pages);
after(() => pages.close());

const BOATS = ["heron", "tern", "gull"];
const each = (row) => BOATS.map(row).join("");
const HEAD = '<tr><th><th><a href="/?sort=name">Name</a><th>Quay';
const HIDDEN = "position:absolute;width:1px;height:1px;overflow:hidden";
const ticked = each(
  (boat) =>
    `<tr><td><label for="${boat}" style="${HIDDEN}">Select ${boat}</label><input type="checkbox" id="${boat}" name="boat" value="${boat}"><td>${boat}<td>North`,
);
const list = (inner) => `<h1>Boats</h1><form method="post" action="/done">${inner}</form>`;
const TOOLBAR = `<div class="bar"><select name="do" aria-label="Bulk"><option value="">Choose<option>Scrap</select><button>Apply</button><span>3 boats</span></div>`;

check(
  "a list's buttons in its last row",
  list(`<table>${HEAD}${ticked}<tr><td colspan="3"><button name="do" value="Scrap">Scrap selected</button></table>`),
  "Scrap the boat tern",
  [{ boat: "tern", do: "Scrap" }],
);
check(
  "a toolbar above and below a list",
  list(`${TOOLBAR}<table>${HEAD}${ticked}</table>${TOOLBAR}`),
  "Scrap the boat tern",
  [{ boat: "tern", do: "Scrap|" }],
);
check(
  "a step's press that only the list offers",
  list(`${TOOLBAR}<table>${HEAD}${ticked}</table>`),
  [{ press: { name: "Scrap", row: "gull" } }],
  [{ boat: "gull", do: "Scrap" }],
);
check(
  "a step's text, and the one text area",
  list('<div><textarea name="log">Calm.</textarea></div><button>Save</button>').replace("<h1>Boats</h1>", "") + KEEPS,
  [{ add: { Text: "Fog." } }, { press: "Save" }],
  [{ log: "Calm.\r\nFog." }],
);
check(
  "a button that shows only under the pointer",
  `<style>.actions { opacity: 0 } tr:hover .actions { opacity: 1 }</style><h1>Boats</h1><table>${HEAD}${each(
    (boat) =>
      `<tr><td><td>${boat}<td><span class="actions"><button onclick="post({ launch: '${boat}' })">Launch</button></span>`,
  )}</table>${POST}`,
  "Launch the boat gull",
  [{ launch: "gull" }],
);

const CARDS = `<h1>Boats</h1><div>${each(
  (boat) =>
    `<a class="card" style="display:block" href="/${boat}"><div>${boat}</div><div>North quay</div><button>☆</button></a>`,
)}</div>`;
const EDIT = `<form method="post" action="/done"><label>Name <input name="name" value="tern"></label>
  <label>Assigned to <select name="to"><option>nobody<option>ida</select></label><label>Phone <input name="phone"></label><button>Save</button></form>`;
const TERN = { "/": CARDS, "/tern": `<h1>tern</h1>${EDIT}` };
const stored = (routes, changed) => ({
  ...routes,
  "/tern": () =>
    html("tern", pages.posts().length > 0 ? routes["/tern"].replace('name="phone"', changed) : routes["/tern"]),
});
check(
  "a card that is a link, and a name that owns something",
  stored(TERN, 'name="phone" value="555-0100"'),
  "Set tern's phone to 555-0100",
  [{ name: "tern", to: "nobody", phone: "555-0100" }],
);
check("the page's own record", html("Boat 7", EDIT + KEEPS), "Assign this boat to ida", [
  { name: "tern", to: "ida", phone: "" },
]);
check(
  "a section that takes a verb with no capital to its record",
  { "/": '<nav><a href="/boats">Boats</a></nav>', "/boats": list(`${TOOLBAR}<table>${HEAD}${ticked}</table>`) },
  "Scrap the boat heron",
  [{ boat: "heron", do: "Scrap" }],
);

check(
  "a new record does not overwrite the one that is open",
  html("Boat 7", EDIT),
  "Create a new account with the name 'Petrel'",
  [],
);

const SEARCH = '<form><input name="q" aria-label="Search"><button>Search</button></form>';
check(
  "a dialog whose button stands outside its form",
  `<h1>Boats</h1>${SEARCH}<button aria-haspopup="menu">New</button><button onclick="d.show()">Create</button>
  <dialog id="d" aria-label="New boat"><form onsubmit="return false"><label>Name <input id="n"></label><button>✕</button></form>
  <button onclick="post({ name: n.value }); d.close()">Create</button></dialog>${POST}`,
  "Create a boat called Petrel",
  [{ name: "Petrel" }],
);
check(
  "a name is looked up before it is stored",
  {
    "/": `<form id="f"><label>Name <input id="n"></label><button>Save</button></form>${POST}
  <script>sends(() => void fetch("/boat").then(() => post({ name: n.value })))</script>`,
  },
  "name: Petrel",
  [{ name: "Petrel" }],
);
check(
  "a lone field among other forms is not the one that is meant",
  `<h1>Dashboard</h1><div><div class="box"><h3>Quick note</h3><form method="post" action="/done"><label>Title <input name="title"></label><label>Text <input name="text"></label><button>Keep</button></form></div>
  <div class="box"><h3>Weather</h3><form method="post" action="/done"><label>City <input name="city"></label><button>Submit</button></form></div></div>`,
  "Change the harbour title to Quayside",
  [],
);

const gridRow = (role, cells) =>
  `<div role="row">${cells.map((cell) => `<div role="${role}">${cell}</div>`).join("")}</div>`;
check(
  "a grid whose header and rows lie in groups of one shape",
  `<h1>Boats</h1><div role="grid"><div role="rowgroup">${gridRow("columnheader", ["Name", "Quay", "Actions"])}</div>
    <div role="rowgroup">${each((boat) =>
      gridRow("gridcell", [
        boat,
        boat === "tern" ? "South" : "North",
        `<button onclick="post({ boat: '${boat}' })">Renew</button>`,
      ]),
    )}</div></div>${POST}`,
  [{ each: { Quay: "South" }, do: [{ press: "Renew" }] }],
  [{ boat: "tern" }],
);
const logging = (field, script) =>
  `<form id="f"><p><label>Species <input id="s"></label><p>${field}<p><button>Add sighting</button></form>${POST}<script>${script}</script>`;
for (const keywords of ["juvenile", ""])
  check(
    `a form with a field for keywords is no search, and sends "${keywords}"`,
    logging("<label>Keywords <input></label>", `sends(() => ({ species: s.value, keywords: "${keywords}" }))`),
    [{ set: { Species: "Redstart", Keywords: "juvenile" } }, { submit: true }],
    [{ species: "Redstart", keywords }],
    keywords !== "",
  );
check(
  "chips that stand before a plain input",
  logging(
    '<label for="t">Tags</label> <span id="c"></span> <input id="t" placeholder="Type a tag and press Enter">',
    `t.onkeydown = (event) => { if (event.key !== "Enter") return; event.preventDefault(); c.innerHTML += '<span class="chip">' + t.value + "</span>"; t.value = "" };
    sends(() => ({ species: s.value, tags: c.textContent }))`,
  ),
  [{ set: { Species: "Redstart", Tags: "autumn" } }, { submit: true }],
  [{ species: "Redstart", tags: "autumn" }],
);

const WITHOUT_TERN = CARDS.replace(/<a [^>]*"\/tern">.*?<\/a>/, "");
const scrapping = (script, isKept = false, loads = 0) => ({
  "/": () => html("Boats", loads++ > 0 && !isKept && pages.posts().length > 0 ? WITHOUT_TERN : CARDS),
  "/tern": `<h1>Settings</h1><button id="b">Delete boat</button><div id="more"></div>${POST}<script>${script}</script>`,
});
check(
  "a record is not gone from a page that never listed it",
  scrapping('b.onclick = () => fetch("/done", { method: "POST", body: "{}" })', true),
  "Delete the boat tern",
  [{}],
  false,
);
check(
  "a question with no question mark",
  scrapping(
    `b.onclick = () => { more.innerHTML = '<p>This cannot be undone.</p><button>Cancel</button><button onclick="post({ gone: 1 })">Proceed</button>' }`,
  ),
  "Delete the boat tern",
  [{ gone: 1 }],
);
check(
  "a dialog after the write is not agreed to",
  scrapping(
    `const ask = (text, then) => { more.innerHTML = '<div role="dialog">' + text + '<button id="y">Confirm</button></div>'; y.onclick = then };
    b.onclick = () => ask("Delete it?", () => post({ gone: 1 }).then(() => { news.textContent = ""; ask("Try the new list", () => post({ tour: 1 })) }))`,
    true,
  ),
  "Delete the boat tern",
  [{ gone: 1 }],
  false,
);

for (const [state, attribute] of [
  ["enabled", ""],
  ["disabled", "disabled"],
]) {
  test(`a search box that filters as it is typed in is not sent by the ${state} buttons around it`, async () => {
    await pages.show(`<h1>Boats</h1><input placeholder="Search boats" oninput="for (const row of boats.rows) row.hidden = !row.textContent.includes(value)">
      <table id="boats">${each((boat) => `<tr><td>${boat}<td>North`)}</table>
      ${["Next page", "Save"].map((label) => `<button ${attribute} onclick="fetch('/done', { method: 'POST' })">${label}</button>`).join("")}`);
    const result = await pages.run("search for tern");
    assert.deepEqual([result.verified, pages.posts()], [true, []], JSON.stringify(result.checks));
  });
}

test("a search box that does nothing is not taken for a filter", async () => {
  await pages.show(`<input placeholder="Search boats"><table>${each((boat) => `<tr><td>${boat}<td>North`)}</table>`);
  assert.equal((await pages.run("search for tern")).verified, false);
});
