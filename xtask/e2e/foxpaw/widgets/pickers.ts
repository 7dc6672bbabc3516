// Dates, choosers, grids and things to drag.

import { FRUIT, FRUITS, JQUERY, plain, react, SELECT, TWO_FRUITS, type Widgets } from "./mounting.ts";

const DAY = ["arrival: 2027-04-15", "2027-04-15"] as const;
const ISO = '(day) => day?.toLocaleDateString("sv")';
const INPUT = '<label for="w">Arrival</label><input id="w">';
const SEVERAL = '<label for="w">Fruit</label><select id="w" multiple><option>Apple<option>Cherry<option>Plum</select>';
const FLATPICKR = 'import flatpickr from "flatpickr"; import "flatpickr/dist/flatpickr.css"';
const SHOELACE = `import "@shoelace-style/shoelace/dist/themes/light.css"; import "@shoelace-style/shoelace/dist/components/select/select.js";
  import "@shoelace-style/shoelace/dist/components/option/option.js"`;
const SHOELACE_OPTIONS = ["Apple", "Cherry", "Plum"]
  .map((own) => `<sl-option value="${own}">${own}</sl-option>`)
  .join("");

const select2 = (markup: string, options = ""): string =>
  plain(
    `${JQUERY}; require("select2")(window, $); require("select2/dist/css/select2.css")`,
    markup,
    `$(w).select2({ width: "200px", ${options} }).on("change", () => set($(w).val()))`,
  );
const REMOTE = `minimumInputLength: 2, ajax: { delay: 250, transport: ({ data }, done) => void setTimeout(done, 200,
  { results: ${FRUITS}.filter((own) => own.includes(data.term)).map((text) => ({ id: text, text })) }) }`;

export const PICKERS: Widgets = {
  "select2, with search": [select2(SELECT), ...FRUIT],
  "select2, without search": [select2(SELECT, "minimumResultsForSearch: Infinity"), ...FRUIT],
  "select2, several": [select2(SEVERAL), ...TWO_FRUITS],
  "select2, remote": [select2('<label for="w">Fruit</label><select id="w"></select>', REMOTE), ...FRUIT],
  "select2, tags": [select2(SEVERAL, "tags: true"), "fruit: Apple and Mango", "Apple,Mango"],
  "Shoelace select": [
    plain(
      SHOELACE,
      `<sl-select id="w" label="Fruit">${SHOELACE_OPTIONS}</sl-select>`,
      'w.addEventListener("sl-change", () => set(w.value))',
    ),
    ...FRUIT,
  ],
  "Shoelace select, several": [
    plain(
      SHOELACE,
      `<sl-select id="w" multiple label="Fruit">${SHOELACE_OPTIONS}</sl-select>`,
      'w.addEventListener("sl-change", () => set(w.value))',
    ),
    ...TWO_FRUITS,
  ],
  Tagify: [
    plain(
      'import Tagify from "@yaireo/tagify"; import "@yaireo/tagify/dist/tagify.css"',
      '<label for="w">Fruit</label><input id="w">',
      "const tags = new Tagify(w); document.forms[0].onsubmit = () => set(tags.value.map(({ value }) => value))",
    ),
    ...TWO_FRUITS,
  ],
  "Bootstrap Dual Listbox": [
    plain(
      `${JQUERY}; require("bootstrap4-duallistbox")(window, $)`,
      SEVERAL,
      '$(w).bootstrapDualListbox({ moveOnSelect: false }); $(w).on("change", () => set($(w).val()))',
    ),
    ...TWO_FRUITS,
  ],
  "React DayPicker, inline": [
    react(
      'import { DayPicker } from "react-day-picker"; import "react-day-picker/style.css"',
      '""',
      `h("p", null, "Arrival"), h(DayPicker, { mode: "single", defaultMonth: new Date(2027, 1), selected: v && new Date(v), onSelect: (day) => setV((${ISO})(day)) })`,
    ),
    ...DAY,
  ],
  "flatpickr, inline": [
    plain(
      FLATPICKR,
      INPUT,
      'flatpickr(w, { inline: true, defaultDate: "2027-02-01", onChange: (_, text) => set(text) })',
    ),
    ...DAY,
  ],
  "flatpickr, a range": [
    plain(FLATPICKR, INPUT, 'flatpickr(w, { mode: "range", minDate: "2027-03-01", onChange: (_, text) => set(text) })'),
    "arrival: 2027-04-15 to 2027-05-02",
    "2027-04-15 to 2027-05-02",
  ],
  "flatpickr, open over the button": [
    plain(
      FLATPICKR,
      INPUT,
      'flatpickr(w, { closeOnSelect: false, minDate: "2027-03-01", onChange: (_, text) => set(text) })',
    ),
    ...DAY,
  ],
  "Date Range Picker": [
    plain(
      `${JQUERY}; require("daterangepicker"); require("daterangepicker/daterangepicker.css")`,
      INPUT,
      '$(w).daterangepicker({}, (from, to) => set([from, to].map((day) => day.format("YYYY-MM-DD"))))',
    ),
    "arrival: 15 April 2027 to 2 May 2027",
    "2027-04-15,2027-05-02",
  ],
  "React Aria, a segmented date": [
    react(
      'import { DateField, DateInput, DateSegment, Label } from "react-aria-components"',
      '""',
      'h(DateField, { onChange: setV }, h(Label, null, "Arrival"), h(DateInput, null, (segment) => h(DateSegment, { segment })))',
    ),
    ...DAY,
  ],
  "React Aria, a spinner": [
    react(
      'import { Button, Group, Input, Label, NumberField } from "react-aria-components"',
      "1",
      'h(NumberField, { value: v, onChange: setV }, h(Label, null, "Guests"), h(Group, null, h(Button, { slot: "decrement" }, "-"), h(Input), h(Button, { slot: "increment" }, "+")))',
    ),
    "guests: 12",
    "12",
  ],
  "AG Grid, a cell by row and column": [
    plain(
      'import { AllCommunityModule, createGrid } from "ag-grid-community"',
      '<div id="w" style="height:240px"></div>',
      `createGrid(w, { columnDefs: [{ field: "fruit" }, { field: "price", editable: true }, { field: "stock", editable: true }],
        rowData: ${FRUITS}.map((fruit) => ({ fruit, price: "1", stock: "2" })),
        onCellValueChanged: ({ data, column, value }) => set([data.fruit, column.getId(), value]) }, { modules: [AllCommunityModule] })`,
    ),
    [{ set: { Stock: 40 }, in: "Cherry" }, { press: "Send" }],
    "Cherry,stock,40",
  ],
  SortableJS: [
    plain(
      'import Sortable from "sortablejs"',
      '<style>li { cursor: grab } ul { min-height: 60px }</style><section><h2>Shelf</h2><ul id="v"><li>Apple<li>Cherry</ul></section><section><h2>Basket</h2><ul id="w"><li>Plum</ul></section>',
      'for (const list of [v, w]) new Sortable(list, { group: "all", onEnd: () => set([...w.children].map((own) => own.textContent).sort()) })',
    ),
    [{ move: "Cherry", to: "Basket" }, { press: "Send" }],
    "Cherry,Plum",
  ],
  "a button that is enabled only on blur": [
    plain(
      "",
      '<label>City <input id="w"></label>',
      'const send = document.querySelector("button"); send.disabled = true; w.onblur = () => { set(w.value); send.disabled = !w.value }',
    ),
    "city: Oslo",
    "Oslo",
  ],
  ...Object.fromEntries(
    [
      ["Cherry", "Cherry,"],
      ["Mango", "Other,Mango"],
    ].map(([fruit, state = ""]) => [
      `a list with a free-text twin takes ${fruit} once`,
      [
        plain(
          "",
          `${SELECT.replace("</select>", "<option>Other</select>")}<label>Other fruit <input id="v"></label>`,
          "document.forms[0].onsubmit = () => set([w.value, v.value])",
        ),
        `fruit: ${fruit}`,
        state,
      ] as const,
    ]),
  ),
  ...Object.fromEntries(
    [
      ["Ich akzeptiere die AGB", "Newsletter abonnieren"],
      ["J’accepte les conditions générales", "Recevoir la lettre d’information"],
      ["Acepto los términos y condiciones", "Suscribirme al boletín"],
    ].flatMap(([terms, news]) =>
      [
        ["accept the terms", "true,false"],
        ["newsletter: yes", "false,true"],
      ].map(([goal = "", state = ""]) => [
        `“${goal}” beside “${terms}”`,
        [
          plain(
            "",
            `<label><input type="checkbox" id="w"> ${terms}</label><label><input type="checkbox" id="v"> ${news}</label>`,
            "document.forms[0].onsubmit = () => set([w.checked, v.checked])",
          ),
          goal,
          state,
        ] as const,
      ]),
    ),
  ),
};
