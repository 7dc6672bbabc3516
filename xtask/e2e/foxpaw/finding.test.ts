// Steps find what a person would, and get past what a person would.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startPages } from "../../harness/pages.ts";
import { html } from "../../sites/server.ts";
import { application, bundled, JQUERY } from "./widgets/mounting.ts";

const pages = await startPages();
after(() => pages.close());

const WRITE = `const store = (body) => fetch("/done", { method: "POST", body: JSON.stringify(body) }).then(() => { document.getElementById("said").textContent = "Saved successfully." });`;
const SAID = "<p id=said role=status></p>";
const SAY = `${SAID}<script>${WRITE}</script>`;
const form = (fields) => `<form method=post action=/done>${fields}<p><button>Save</button></form>`;
/** A page whose form shows what was last sent. */
function keeping(path, view) {
  let sent = new URLSearchParams();
  const keep = ({ body }) => {
    sent = new URLSearchParams(body);
    return html("Done", "<h1>Thank you</h1>");
  };
  return { [path]: () => html("Page", view(sent)), "/done": keep };
}
const CITY = "<p><label>City <input name=city></label>";
const SET_CITY = [{ set: { City: "Oslo" } }, { press: "Save" }];
const withLibrary = async (markup, source) => ({
  "/": `<link rel=stylesheet href=/app.css>${markup}${SAID}<script src=/app.js></script>`,
  ...(await bundled(`${WRITE} ${source}`)),
});

function does(name, routes, steps, posts) {
  test(name, async () => {
    await pages.show(await (typeof routes === "function" ? routes() : routes));
    const result = await pages.run(steps);
    const page =
      result.verified || (await pages.call(({ foxpaw }, tab) => foxpaw.snapshot(tab).then(foxpaw.pageText), pages.tab));
    const told = JSON.stringify([
      pages.posts(),
      result.checks,
      result.steps.map(({ action, operation, reason }) => [action, operation, reason].join()),
      page,
    ]);
    assert.deepEqual([pages.posts(), result.verified], [posts ?? [], posts !== undefined], told);
  });
}
const stops = (name, routes, steps) => does(name, routes, steps, undefined);

const act = (label, what = label) => `<button onclick="store({ did: '${what}' })">${label}</button>`;
const menu = (label, items) =>
  `<button aria-haspopup=menu aria-expanded=false aria-label="${label}" onclick="nextSibling.hidden = (ariaExpanded = nextSibling.hidden) === false">▾</button><div role=menu hidden>${items.replaceAll("<button", "<button role=menuitem")}</div>`;
const tabs = (panels) =>
  `<div role=tablist>${Object.keys(panels)
    .map(
      (name, at) =>
        `<button type=button role=tab aria-selected=${at === 0} onclick="document.querySelectorAll('[role=tab]').forEach((own) => { own.ariaSelected = own === this }); document.querySelectorAll('[role=tabpanel]').forEach((own, at) => { own.hidden = at !== ${at} })">${name}</button>`,
    )
    .join("")}</div>
  ${Object.values(panels)
    .map((body, at) => `<div role=tabpanel ${at ? "hidden" : ""}>${body}</div>`)
    .join("")}`;
const folded = (name, body) =>
  `<h3><button type=button aria-expanded=false onclick="parentNode.nextSibling.hidden = false; ariaExpanded = true">${name}</button></h3><div hidden>${body}</div>`;
const rows = (actions, style = "") =>
  `<style>${style}</style><table><tr><th>Name<th>${["Oak", "Elm"].map((name) => `<tr><td>${name}<td>${actions(name)}`).join("")}</table>${SAY}`;

does(
  "links with one name and one address are one",
  {
    "/": () => html("Page", `<a href="/city/">Towns</a><p><a href="${pages.origin}/city">Towns</a>`),
    "/city/": form(CITY),
  },
  [{ press: "Towns" }, ...SET_CITY],
  [{ city: "Oslo" }],
);
does(
  "a split button's other action",
  act("Publish") + menu("Toggle dropdown", act("Schedule")) + SAY,
  [{ press: "Schedule" }],
  [{ did: "Schedule" }],
);
does(
  "an action in a tab",
  tabs({ General: "Hello", Cache: act("Rebuild"), Logs: "None" }) + SAY,
  [{ press: "Rebuild" }],
  [{ did: "Rebuild" }],
);
does(
  "an action in a folded section",
  folded("Mail", "None") + folded("Cache", act("Rebuild")) + SAY,
  [{ press: "Rebuild" }],
  [{ did: "Rebuild" }],
);
stops(
  "an action that two tabs have is a tie",
  tabs({ General: "Hello", Cache: act("Rebuild"), Search: act("Rebuild") }) + SAY,
  [{ press: "Rebuild" }],
);
does(
  "a field in a folded section",
  form(`<label>Name <input name=name value=Ada></label>${folded("Address", CITY)}`),
  SET_CITY,
  [{ name: "Ada", city: "Oslo" }],
);
does(
  "fields in several tabs of one form",
  form(tabs({ General: "<label>Name <input name=name></label>", Notes: "None", Address: CITY })),
  [{ set: { City: "Oslo", Name: "Ada" } }, { press: "Save" }],
  [{ name: "Ada", city: "Oslo" }],
);
does(
  "a row's action that a style shows under the pointer",
  rows((name) => act("Pin", name), "td button { display: none } tr:hover button { display: inline }"),
  [{ press: "Pin", in: "Elm" }],
  [{ did: "Elm" }],
);
does(
  "a row's action that a script draws under the pointer",
  `${rows(() => "")}<script>for (const row of document.querySelectorAll("tr:has(td)")) row.onmouseenter = () => { row.cells[1].innerHTML = \`${act("Pin", "NAME")}\`.replace("NAME", row.cells[0].innerText) }</script>`,
  [{ press: { name: "Pin", in: "Elm" } }],
  [{ did: "Elm" }],
);
does(
  "a row's overflow menu, which shows under the pointer",
  rows(
    (name) => menu("More", act("Pin", name)),
    "td > button { visibility: hidden } tr:hover td > button { visibility: visible }",
  ),
  [{ press: "Pin", in: "Elm" }],
  [{ did: "Elm" }],
);

function pane() {
  const prices = { Oak: "1", Elm: "2", Ash: "3" };
  return {
    "/": () =>
      html(
        "Trees",
        `<ul>${Object.keys(prices)
          .map((name) => `<li style="cursor:pointer" onclick="show('${name}')"><b>${name}</b> <p>A tree</li>`)
          .join("")}</ul>
      <form id=f onsubmit="store({ name: f.tree.value, price: f.price.value }); return false"><label>Name <input name=tree></label><label>Price <input name=price></label><button>Save</button></form>${SAY}
      <script>const show = (name) => setTimeout(() => { said.textContent = ""; f.tree.value = name; f.price.value = ${JSON.stringify(prices)}[name] }, 200); show("Oak")</script>`,
      ),
    "/done": ({ body }) => {
      prices[JSON.parse(body).name] = JSON.parse(body).price;
      return "{}";
    },
  };
}
does(
  "one pane that edits every record",
  pane,
  [{ set: { Price: 7 }, in: "Elm" }, { press: "Save" }, { set: { Price: 8 }, in: "Ash" }, { press: "Save" }],
  [
    { name: "Elm", price: "7" },
    { name: "Ash", price: "8" },
  ],
);

const modal = (body, delay = 0) =>
  `<dialog id=d>${body}</dialog><script>setTimeout(() => d.showModal(), ${delay})</script>`;
does(
  "a notice with one button",
  form(CITY) + modal('We have moved. <button onclick="d.close()">OK</button>'),
  SET_CITY,
  [{ city: "Oslo" }],
);
does(
  "a notice that only Escape closes",
  form(CITY) + modal('New: dark mode. <a href="/news">Read more</a>'),
  SET_CITY,
  [{ city: "Oslo" }],
);
does(
  "a notice that comes once the form has been filled",
  form(CITY.replace("<input", '<input onchange="d.showModal()"')) +
    modal('A tip. <button onclick="d.close()">Got it</button>', 1e6),
  SET_CITY,
  [{ city: "Oslo" }],
);
does(
  "a notice on the page of a record",
  {
    "/": '<ul><li><a href="/oak">Oak</a> is tall<li><a href="/elm">Elm</a> is not</ul>',
    ...keeping(
      "/elm",
      (sent) =>
        `<h1>Elm</h1>${form(CITY.replace("name=city", `name=city value="${sent.get("city") ?? ""}"`))}${modal('Welcome! <button>Take the tour</button><button onclick="d.close()">Skip tour</button>')}`,
    ),
  },
  [{ open: "Elm" }, ...SET_CITY],
  [{ city: "Oslo" }],
);
stops(
  "a question is no notice",
  form(CITY) +
    modal(
      `Restore the old version? <button onclick="store({}); d.close()">OK</button><script>d.oncancel = () => false</script>`,
    ) +
    SAY,
  SET_CITY,
);
does(
  "a tour by Driver.js",
  () =>
    withLibrary(
      `<h1>Towns</h1>${form(CITY)}`,
      `import { driver } from "driver.js"; import "driver.js/dist/driver.css";
  driver({ steps: ["h1", "button"].map((element) => ({ element, popover: { title: "Look", description: "This is new." } })) }).drive()`,
    ),
  SET_CITY,
  [{ city: "Oslo" }],
);

const suggesting = (options) =>
  form(`<label>Tag <input name=tag role=combobox aria-controls=l oninput="l.hidden = false" onblur="l.hidden = true"></label>
  <ul id=l role=listbox hidden>${options.map(([label, value]) => `<li role=option onmousedown="document.forms[0].tag.value = '${value ?? label}'">${label}`).join("")}</ul>`);
does(
  "a box that takes free text gets it, and not a suggestion that is like it",
  suggesting([["Mary"], ["Mark up"]]),
  [{ set: { Tag: "Mark" } }, { submit: true }],
  [{ tag: "Mark" }],
);
does(
  "a list's offer to make the value is taken",
  () =>
    application(`import Creatable from "react-select/creatable"; ${WRITE}
  function App() { const [own, setOwn] = useState(); return h("form", { onSubmit: (event) => { event.preventDefault(); store({ tag: own?.value }) } }, h("label", { htmlFor: "w" }, "Tag"),
    h(Creatable, { inputId: "w", options: [{ label: "Mark up", value: "up" }], onChange: setOwn }), h("button", null, "Save"), h("p", { id: "said" })) }`),
  [{ set: { Tag: "Mark" } }, { submit: true }],
  [{ tag: "Mark" }],
);

test("a page that loads again while it is being filled is filled again", async () => {
  for (const delay of [0, 10, 25, 40, 60, 90]) {
    await pages.show(
      `${form(`${CITY}<select name=size aria-label=Size><option>S<option>M</select>`)}<script>if (!location.search.includes("again")) oninput = () => setTimeout(() => { location.search = "again" }, ${delay})</script>`,
    );
    const result = await pages.run([{ set: { City: "Oslo" } }, { set: { Size: "M" } }, { press: "Save" }]);
    assert.deepEqual([pages.posts(), result.verified], [[{ city: "Oslo", size: "M" }], true], JSON.stringify(result));
  }
});

test("a search gives its guesses up in time, and still follows a link that names what it seeks", async () => {
  const links = (extra = "") =>
    `<nav>${Array.from({ length: 30 }, (_, at) => `<a href="/slow?${at}">Room ${at}</a>`).join(" ")}${extra}</nav>`;
  await pages.show({ "/": links(), "/slow": () => sleep(400, html("Room", links())) });
  assert.match((await pages.run([{ open: "Zebra" }])).checks[0].evidence, /was not found/);
  assert.ok(pages.site.visits.filter(({ path }) => path === "/slow").length <= 6);
  await pages.show({
    "/": links(),
    "/slow": ({ query }) => sleep(800, html("Room", links(query.has("2") ? '<a href="/done">Zebra</a>' : ""))),
  });
  assert.ok((await pages.run([{ open: "Zebra" }])).verified);
});

function editable(markup, source) {
  let title = "Old plan";
  return async () => ({
    ...(await withLibrary("", source)),
    "/": () =>
      html(
        "Plan",
        `<link rel=stylesheet href=/app.css><h1>Project</h1>${markup(title)}${SAID}<script src=/app.js></script>`,
      ),
    "/done": ({ body }) =>
      (title = body.startsWith("{") ? JSON.parse(body).value : new URLSearchParams(body).get("value")),
  });
}
does(
  "text that Jeditable turns into a field",
  editable(
    (title) => `<p>Title: <span id=w>${title}</span></p>`,
    `${JQUERY}; require("jquery-jeditable"); $("#w").editable("/done", { submit: "OK", tooltip: "Click to edit" })`,
  ),
  [{ set: { Title: "New plan" } }, { submit: true }],
  [{ value: "New plan", id: "w" }],
);
does(
  "Ant Design's editable text",
  editable(
    (title) => `<dl><dt>Owner<dd>Ada<dt>Title<dd id=root>${title}</dl>`,
    `import { createElement as h, useState } from "react"; import { createRoot } from "react-dom/client"; import { Typography } from "antd";
  const first = root.textContent; createRoot(root).render(h(() => { const [text, setText] = useState(first); return h(Typography.Text, { editable: { onChange: (value) => { setText(value); store({ value }) } } }, text) }))`,
  ),
  [{ set: { Title: "New plan" } }],
  [{ value: "New plan" }],
);

const DUE =
  "<p><label>Due <input name=due id=w></label><p><label>Notes <input name=notes></label><p><label><input type=checkbox name=urgent> Urgent</label>";
const SET_DUE = [
  {
    set: [
      { field: "Due", value: "2027-03-01" },
      { field: "Notes", value: "Soon" },
      { field: "Urgent", value: true },
    ],
  },
  { press: "Save" },
];
does(
  "flatpickr, which stays open over the next fields",
  () =>
    withLibrary(
      form(DUE),
      'import flatpickr from "flatpickr"; import "flatpickr/dist/flatpickr.css"; flatpickr("#w", { closeOnSelect: false })',
    ),
  SET_DUE,
  [{ due: "2027-03-01", notes: "Soon", urgent: "on" }],
);
does(
  "react-datepicker, which stays open over the next fields",
  () =>
    application(`import Picker from "react-datepicker"; import "react-datepicker/dist/react-datepicker.css";
  function App() { const [day, setDay] = useState(null); return h("form", { method: "post", action: "/done" }, h("label", { htmlFor: "w" }, "Due"), h(Picker, { id: "w", name: "due", dateFormat: "yyyy-MM-dd", selected: day, onChange: setDay }),
    h("div", { dangerouslySetInnerHTML: { __html: ${JSON.stringify(DUE.replace(/^.*?<p>(?=<label>Notes)/, "<p>"))} } }), h("button", null, "Save")) }`),
  SET_DUE,
  [{ due: "2027-03-01", notes: "Soon", urgent: "on" }],
);

const hookForm = (mode) => () =>
  application(`import { useForm } from "react-hook-form"; ${WRITE}
  function App() { const { register, handleSubmit, formState: { isValid } } = useForm({ mode: "${mode}" }); const isFree = (city) => new Promise((resolve) => setTimeout(resolve, 1200, city !== "Taken"));
    return h("form", { onSubmit: handleSubmit(store) }, h("label", null, "City", h("input", register("city", { required: true, validate: isFree }))), h("button", { disabled: !isValid }, "Save"), h("p", { id: "said" })) }`);
for (const mode of ["onChange", "onBlur"])
  does(`react-hook-form enables its button ${mode}`, hookForm(mode), SET_CITY, [{ city: "Oslo" }]);
stops("react-hook-form keeps its button disabled", hookForm("onChange"), [
  { set: { City: "Taken" } },
  { press: "Save" },
]);

const postback = (button) => ({
  "/": ({ body }) => {
    const sent = new URLSearchParams(body);
    const country = ["Peru", "Norway"]
      .map((own) => `<option ${own === sent.get("country") ? "selected" : ""}>${own}`)
      .join("");
    return html(
      "Trip",
      sent.has("save")
        ? "<h1>Thank you</h1>"
        : `<form method=post><label>Name <input name=name value="${sent.get("name") ?? ""}"></label>
      <label>Country <select name=country onchange="setTimeout(() => form.submit())">${country}</select></label>
      <label>City <select name=city><option>${sent.get("country") === "Norway" ? "Bergen<option>Oslo" : "Lima"}</select></label>${button}</form><script></script>`,
    );
  },
});
const TRIP = [{ set: { Name: "Ada", Country: "Norway", City: "Oslo" } }, { press: "Save" }];
test("a select that posts the page back", async () => {
  await pages.show(postback("<button name=save value=1>Save</button>"));
  const result = await pages.run(TRIP);
  const saves = pages.posts().filter(({ save }) => save);
  assert.deepEqual(
    [saves, pages.posts().length, result.verified],
    [[{ name: "Ada", country: "Norway", city: "Oslo", save: "1" }], 2, true],
    JSON.stringify(result),
  );
});
stops("a postback that the site could not tell from a send is not made", postback("<button>Save</button>"), TRIP);
does(
  "a select that is its form's only way to be sent",
  keeping(
    "/",
    (sent) =>
      `<form method=post action=/done><label>Status <select name=status onchange="form.submit()"><option>Open<option ${sent.has("status") ? "selected" : ""}>Held</select></label></form>`,
  ),
  [{ set: { Status: "Held" } }],
  [{ status: "Held" }],
);

const late = (when) => async () => {
  const view = `function App() { const [city, setCity] = useState(""); const [isNew, setNew] = useState(false);
    return h("form", { onSubmit: (event) => { event.preventDefault(); store({ city, isNew }) } }, h("label", null, "City", h("input", { name: "city", value: city, onChange: ({ target }) => setCity(target.value) })),
      h("label", null, "New", h("input", { type: "checkbox", checked: isNew, onChange: ({ target }) => setNew(target.checked) })), h("button", null, "Save")) }`;
  const markup =
    '<div id=root><form><label>City<input name="city" value=""></label><label>New<input type="checkbox"></label><button>Save</button></form></div>';
  return withLibrary(
    markup,
    `import { createElement as h, useState } from "react"; import { hydrateRoot } from "react-dom/client"; ${view} const hydrate = () => hydrateRoot(root, h(App)); ${when}`,
  );
};
const SET_NEW = [{ set: { City: "Oslo", New: true } }, { press: "Save" }];
does("a form that React hydrates after it would have been sent", late("setTimeout(hydrate, 1500)"), SET_NEW, [
  { city: "Oslo", isNew: true },
]);
does(
  "a form that React hydrates while it is being filled",
  late("addEventListener('change', () => setTimeout(hydrate), { once: true })"),
  SET_NEW,
  [{ city: "Oslo", isNew: true }],
);

const BOARDS = {
  "dnd-kit": `import { DndContext, PointerSensor, useDraggable, useDroppable, useSensor, useSensors } from "@dnd-kit/core";
    function Card({ id }) { const { attributes, listeners, setNodeRef, transform } = useDraggable({ id }); return h("div", { ref: setNodeRef, ...attributes, ...listeners, style: { padding: 9, translate: transform && transform.x + "px " + transform.y + "px" } }, id) }
    const Lane = ({ id, cards }) => h("section", { ref: useDroppable({ id }).setNodeRef, style: LANE }, h("h2", null, id), cards.map((id) => h(Card, { id, key: id })));
    const Board = ({ lanes, move }) => h(DndContext, { sensors: useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } })), onDragEnd: ({ active, over }) => over && move(active.id, over.id) }, lanes.map((own) => h(Lane, own)));`,
  "hello-pangea/dnd": `import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
    const card = (id, index) => h(Draggable, { draggableId: id, index, key: id }, (own) => h("div", { ref: own.innerRef, ...own.draggableProps, ...own.dragHandleProps }, id));
    const Lane = ({ id, cards }) => h("div", { className: "lane", style: LANE }, h("h2", null, id), h(Droppable, { droppableId: id }, (own) => h("div", { ref: own.innerRef, ...own.droppableProps, style: { minHeight: 200 } }, cards.map(card), own.placeholder)));
    const Board = ({ lanes, move }) => h(DragDropContext, { onDragEnd: ({ draggableId, destination }) => destination && move(draggableId, destination.droppableId) }, lanes.map((own) => h(Lane, own)));`,
  "Sortable's fallback": `import Sortable from "sortablejs";
    const Lane = ({ id, cards }) => h("section", { style: LANE }, h("h2", null, id), h("ul", { style: { minHeight: 200 }, ref: (own) => void (own && new Sortable(own, { group: "all", forceFallback: true, onAdd: ({ item }) => store({ card: item.textContent, lane: id }) })) }, cards.map((id) => h("li", { key: id }, h("b", null, id)))));
    const Board = ({ lanes }) => lanes.map((own) => h(Lane, own));`,
};
for (const [name, source] of Object.entries(BOARDS)) {
  const board = async () => {
    const places = { Brioche: "Proving", Bagel: "Proving", Scone: "Oven" };
    const routes =
      await application(`const LANE = { width: 200, height: 300, float: "left" }, store = (body) => fetch("/done", { method: "POST", body: JSON.stringify(body) }); ${source}
      function App() { const [now, setNow] = useState(places); const lanes = ["Proving", "Oven", "Shop"].map((id) => ({ id, key: id, cards: Object.keys(now).filter((card) => now[card] === id) }));
        return h(Board, { lanes, move: (card, lane) => { setNow({ ...now, [card]: lane }); store({ card, lane }) } }) }`);
    const keep = ({ body }) => (places[JSON.parse(body).card] = JSON.parse(body).lane);
    return {
      ...routes,
      "/": () => html("Bakery", `<script>const places = ${JSON.stringify(places)}</script>${routes["/"]}`),
      "/done": keep,
    };
  };
  does(
    `a drag in ${name}`,
    board,
    [
      { move: "Brioche", to: "Oven" },
      { move: "Bagel", to: "Shop" },
    ],
    [
      { card: "Brioche", lane: "Oven" },
      { card: "Bagel", lane: "Shop" },
    ],
  );
}

does(
  "a record far down a feed that draws only what is in view",
  () =>
    application(`import { Virtuoso } from "react-virtuoso"; ${WRITE}
  const App = () => [h("p", { id: "said" }), h(Virtuoso, { useWindowScroll: true, totalCount: 120, itemContent: (at) => h("article", { style: { height: 90 } }, h("h3", null, "Story " + at), h("button", { onClick: () => store({ at }) }, "Pin")) })]`),
  [{ press: "Pin", in: "Story 87" }],
  [{ at: 87 }],
);

does(
  "a bar of links that stands above and below a record is no list",
  () => {
    const bar = `<div class=tools><a href=/edit>Edit</a> <a href=/time>Log time</a> <a href=/copy>Copy</a></div>`;
    return {
      "/": `${bar}<h1>Harbour office</h1><p>In Bergen.</p>${bar}`,
      ...keeping("/edit", (sent) =>
        form(CITY.replace("name=city", `name=city value="${sent.get("city") ?? "Bergen"}"`)),
      ),
    };
  },
  SET_CITY,
  [{ city: "Oslo" }],
);

does(
  "open, with a name and a row, opens that row's own control",
  `<table><tr><th>Name<th></tr>${["Anvil", "Sander"]
    .map(
      (name) =>
        `<tr><td><a href=/${name}>${name}</a><td><button aria-expanded=false onclick="this.ariaExpanded = true; this.nextSibling.hidden = false">Tools</button><button hidden onclick="store({ name: '${name}' })">Pin</button>`,
    )
    .join("")}</table>${SAY}`,
  [{ open: { name: "Tools", row: "Sander" } }, { press: "Pin" }],
  [{ name: "Sander" }],
);

for (const keeps of [true, false]) {
  test(`a row that is made of ticked boxes is ${keeps ? "read back" : "not verified if the site drops it"}`, async () => {
    let rows = "<tr><td>Ana Ruiz<td>Manager<tr><td>Bo Lind<td>Manager";
    const added = "<tr><td>Priya Shah<td>Reporter";
    const send = `fetch('/add', { method: 'POST', body: new URLSearchParams(new FormData(this)) }).then(() => { list.insertAdjacentHTML('beforeend', '${added}'); this.remove() }); return false`;
    await pages.show({
      "/": () =>
        html(
          "Members",
          `<table><thead><tr><th>User<th>Roles<tbody id=list>${rows}</table><form onsubmit="${send}"><label><input type=checkbox name=u value=7>Priya Shah</label><label><input type=checkbox name=r value=3>Reporter</label><button>Add</button></form>`,
        ),
      "/add": () => {
        rows += keeps ? added : "";
        return "{}";
      },
    });
    const result = await pages.run([{ set: { "Priya Shah": true, Reporter: true } }, { press: "Add" }]);
    assert.deepEqual([result.verified, pages.posts().length], [keeps, 1], JSON.stringify(result));
  });

  test(`a form that takes its new record's address is ${keeps ? "read back" : "not verified if the site drops it"}`, async () => {
    let name = "";
    const send = `fetch('/add', { method: 'POST', body: new URLSearchParams(new FormData(this)) }).then(() => history.replaceState(0, '', '/tags/7')); return false`;
    const page = () =>
      html(
        "Tag",
        `<form onsubmit="${send}"><label>Name <input name=tag value="${name}"></label><button>Save</button></form>`,
      );
    await pages.show({
      "/": page,
      "/tags/7": page,
      "/add": ({ body }) => {
        name = keeps ? new URLSearchParams(body).get("tag") : "";
        return "{}";
      },
    });
    const result = await pages.run([{ set: { Name: "Pastry" } }, { press: "Save" }]);
    assert.deepEqual([result.verified, pages.posts().length], [keeps, 1], JSON.stringify(result));
  });
}

const MODAL = "role=dialog aria-modal=true style='position: fixed; inset: 20%; background: white'";

test("a dialog's own words are no proof of the delete that it only asks about", async () => {
  const asks = `<div id=asks hidden ${MODAL}><p>Saved query. Type DELETE to confirm.<p><input aria-label=Word><button>Cancel</button><button disabled>Remove it</button></div>`;
  const row = (name) => `<tr><td><a href=/${name}>${name}</a><td><button onclick="asks.hidden = false">delete</button>`;
  await pages.show(`<table><tr><th>Name<th></tr>${["Low stock", "Late returns"].map(row).join("")}</table>${asks}`);
  const result = await pages.run([{ press: "delete", in: "Late returns", confirm: true }]);
  assert.deepEqual([result.verified, result.delivery, pages.posts()], [false, "unsent", []]);
});

does(
  "a button with a named icon starts a record, and its dialog's bare Add sends it",
  `<button onclick="made.hidden = false"><span role=img aria-label=plus></span><span>Layer</span></button>${SAY}
  <div id=made hidden ${MODAL}><label>Name <input id=called></label><button onclick="made.hidden = true">Cancel</button><button onclick="store({ name: called.value }); made.hidden = true">Add</button></div>`,
  [{ create: "layer" }, { set: { Name: "Prices" } }, { press: "Add" }],
  [{ name: "Prices" }],
);

const icon = (name, more) =>
  `<button type=button ${more}><i data-icon=${name} style="display: block; width: 16px; height: 16px"></i></button>`;
const beside = (label, control) =>
  `<div><div style="display: contents"><div>${label}</div></div><div>${control}</div></div>`;

does(
  "labels in boxes that are not drawn, a switch that only tells its state, and an icon that saves",
  {
    "/": `${icon("check", `onclick="store({ city: city.value, news: news.ariaChecked })"`)}${beside("City", "<input id=city>")}
      ${beside("Newsletter", `<button id=news role=checkbox aria-checked=false onclick="ariaChecked = true">Enabled</button>`)}${SAY}`,
  },
  [{ set: { City: "Oslo", Newsletter: true } }, { submit: true }],
  [{ city: "Oslo", news: "true" }],
);

does(
  "a menu that a hidden checkbox opens",
  {
    "/": `<style>#more { opacity: 0; position: absolute } #more:not(:checked) ~ ul { display: none }</style>
      <div><input type=checkbox id=more role=button aria-haspopup=true><label for=more>More</label><ul><li>${act("Archive")}</ul></div>${SAY}`,
  },
  [{ press: "Archive" }],
  [{ did: "Archive" }],
);

does(
  "a loading screen is waited out",
  {
    "/": `${form(CITY)}<div class=loading style="position: fixed; inset: 0"></div><script>setTimeout(() => document.querySelector(".loading").remove(), 3000)</script>`,
  },
  SET_CITY,
  [{ city: "Oslo" }],
);

const NOTES = keeping("/", (sent) =>
  form(`<label>Notes <textarea name=notes>${sent.get("notes") ?? "40p a mile. 5 or 5."}</textarea></label>`),
);
const replacing = (replaces) => [{ add: [{ field: "Notes", value: "45p", replaces }] }, { press: "Save" }];
stops("words that a text has twice are not replaced", NOTES, replacing("5"));
does("words within a text are replaced, and the rest stays", NOTES, replacing("40p"), [
  { notes: "45p a mile. 5 or 5." },
]);

does(
  "a box that cannot be typed in, whose choices have no roles",
  {
    "/": `<label>Status <input id=state readonly placeholder="Select an item" value=Enquiry onclick="choices.hidden = false"></label><button onclick="store({ state: state.value })">Save</button>
      <div id=choices hidden onclick="state.value = event.target.textContent; hidden = true"><p style="cursor: pointer">Enquiry<p style="cursor: pointer">Confirmed</div>${SAY}`,
  },
  [{ set: { Status: "Confirmed" } }, { press: "Save" }],
  [{ state: "Confirmed" }],
);

const LOOK_UP = "<form action=/rights><label>User <input name=user></label><button>Load groups</button></form>";
does(
  "a form that only loads a record is no write",
  {
    "/": LOOK_UP,
    "/rights": `${LOOK_UP}<p>A ticked box cannot be taken off again.${form("<label><input type=checkbox name=editor> Editor</label>")}`,
  },
  [{ set: { User: "Owen" } }, { press: "Load groups" }, { set: { Editor: true } }, { press: "Save" }],
  [{ editor: "on" }],
);

test("a first row whose name is a link on a line of its own is read back", async () => {
  const parts = [];
  const list = () =>
    `<table><thead><tr><th>Title<th>Owner<tbody>${parts.map((own) => `<tr><td><div><a href=/part>${own}</a></div><td>Ana`).join("")}</table>`;
  await pages.show({
    "/": () => html("Parts", `<h1>Parts</h1><a href=/new>Add part</a>${parts.length > 0 ? list() : ""}`),
    "/new": form("<p><label>Title <input name=title></label>"),
    "/done": ({ body }, response) => {
      parts.push(new URLSearchParams(body).get("title"));
      response.writeHead(303, { Location: "/" }).end();
    },
  });
  const result = await pages.run([{ create: "part" }, { set: { Title: "Hinge" } }, { submit: true }]);
  assert.deepEqual([parts, result.verified], [["Hinge"], true], JSON.stringify(result.checks));
});

does(
  "a record's menu calls its form by the record's kind",
  {
    "/": rows((name) => menu("More", `<button onclick="location = '/${name}'">Edit the tree</button>`)),
    ...keeping(
      "/Elm",
      (sent) => `<h1>Elm</h1>${form(`<label>City <input name=city value="${sent.get("city") ?? ""}"></label>`)}`,
    ),
  },
  [{ set: { City: "Oslo" }, in: "Elm" }, { submit: true }],
  [{ city: "Oslo" }],
);

test("a second record is found from the page of the first, which has no link to their list", async () => {
  const cities = { Oak: "", Elm: "" };
  const sheet = (name) => (visit) => {
    if (visit.method === "POST") cities[name] = new URLSearchParams(visit.body).get("city");
    const fields = `<label>City <input name=city value="${cities[name]}"></label><button>Save</button>`;
    return html(
      name,
      `<h1>${name}</h1>${visit.method === "POST" ? "<p role=status>Saved successfully." : ""}<form method=post>${fields}</form>`,
    );
  };
  await pages.show({ "/": rows((name) => `<a href=/${name}>Edit</a>`), "/Oak": sheet("Oak"), "/Elm": sheet("Elm") });
  const result = await pages.run(
    ["Oak", "Elm"].flatMap((name) => [{ set: { City: "Oslo" }, in: name }, { submit: true }]),
  );
  assert.deepEqual([cities, result.verified], [{ Oak: "Oslo", Elm: "Oslo" }, true], JSON.stringify(result.checks));
});

const SIDE_MENU = `import { Layout, Menu, Select } from "antd";
  import { createElement as h, useState } from "react";
  import { createRoot } from "react-dom/client";
  function Assets() {
    const [holder, onChange] = useState();
    const options = ["Ana Ruiz", "Bo Lind"].map((value) => ({ value }));
    return h("form", { onSubmit: (event) => { event.preventDefault(); store({ holder }) } }, h("label", { htmlFor: "holder" }, "Holder"),
      h(Select, { id: "holder", showSearch: true, options, onChange, style: { width: 200 } }), h("button", null, "Save"));
  }
  function App() {
    const [key, show] = useState("Home");
    const items = ["Home", "Asset"].map((key) => ({ key, label: key }));
    return h(Layout, null, h(Layout.Sider, null, h(Menu, { items, mode: "inline", onClick: ({ key }) => show(key) })),
      h(Layout.Content, null, h("h1", null, key), key === "Asset" && h(Assets)));
  }
  createRoot(document.getElementById("root")).render(h(App));`;

test("a side menu's item opens its section, and a list that shuns autofill is no password", async () => {
  await pages.show(await withLibrary("<div id=root></div>", SIDE_MENU));
  const result = await pages.run([{ open: "Asset" }, { set: { Holder: "Bo Lind" } }, { press: "Save" }]);
  const told = JSON.stringify(result.checks);
  assert.deepEqual(
    [pages.posts(), result.verified, told.includes("•••")],
    [[{ holder: "Bo Lind" }], true, false],
    told,
  );
});
