// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are source code for a page
// Inputs, masks, and lists that stand by themselves.

import { CHOICES, FRUIT, FRUITS, plain, react, SELECT, TWO_FRUITS, type Widgets } from "./mounting.ts";

const BIG = "style: { minWidth: 40, minHeight: 20, display: 'block' }";

export const BASICS: Widgets = {
  "a React input": [
    react("", '""', 'label("City"), h("input", { id: "w", value: v, onChange: (e) => setV(e.target.value) })'),
    "city: Oslo",
    "Oslo",
  ],
  "a Vue input": [
    'import { createApp, h, ref, watch } from "vue"; const v = ref(""); watch(v, set); createApp({ render: () => h("label", ["City", h("input", { value: v.value, onInput: (e) => { v.value = e.target.value } })]) }).mount(root)',
    "city: Oslo",
    "Oslo",
  ],
  "a Lit element": [
    plain(
      'import { LitElement, html } from "lit"',
      '<x-field label="City"></x-field>',
      'customElements.define("x-field", class extends LitElement { render() { return html`<input @input=${(e) => set(e.target.value)}>` } })',
    ),
    "city: Oslo",
    "Oslo",
  ],
  "react-select": [
    react(
      'import Select from "react-select"',
      '""',
      `label("Fruit"), h(Select, { inputId: "w", options: ${CHOICES}, menuPortalTarget: document.body, onChange: (o) => setV(o.value) })`,
    ),
    ...FRUIT,
  ],
  "react-select, not searchable": [
    react(
      'import Select from "react-select"',
      '""',
      `label("Fruit"), h(Select, { inputId: "w", isSearchable: false, options: ${CHOICES}, onChange: (o) => setV(o.value) })`,
    ),
    ...FRUIT,
  ],
  "react-select, async": [
    react(
      'import Select from "react-select/async"',
      '""',
      `label("Fruit"), h(Select, { inputId: "w", loadOptions: () => new Promise((r) => setTimeout(r, 500, ${CHOICES})), onChange: (o) => setV(o.value) })`,
    ),
    ...FRUIT,
  ],
  "react-select, several": [
    react(
      'import Select from "react-select"',
      "[]",
      `label("Fruit"), h(Select, { inputId: "w", isMulti: true, options: ${CHOICES}, onChange: (all) => setV(all.map((o) => o.value)) })`,
    ),
    ...TWO_FRUITS,
  ],
  "Headless UI listbox, several": [
    react(
      'import * as U from "@headlessui/react"',
      '["Apple"]',
      `h(U.Field, null, h(U.Label, null, "Fruit"), h(U.Listbox, { value: v, onChange: setV, multiple: true }, h(U.ListboxButton, null, v.join(", ")),
      h(U.ListboxOptions, { anchor: "bottom" }, ${FRUITS}.map((f) => h(U.ListboxOption, { key: f, value: f }, f)))))`,
    ),
    ...TWO_FRUITS,
  ],
  "Tom Select, several": [
    plain(
      'import Tom from "tom-select"; import "tom-select/dist/css/tom-select.css"',
      SELECT.replace("<select", "<select multiple"),
      "new Tom(w, { onChange: set })",
    ),
    ...TWO_FRUITS,
  ],
  downshift: [
    react(
      'import Downshift from "downshift"',
      '""',
      `h(Downshift, { onChange: setV }, (d) => h("div", null, h("label", d.getLabelProps(), "Fruit"), h("input", d.getInputProps()),
      h("ul", d.getMenuProps(), d.isOpen && ${FRUITS}.map((item) => h("li", d.getItemProps({ item, key: item }), item)))))`,
    ),
    ...FRUIT,
  ],
  "Headless UI listbox": [
    react(
      'import * as U from "@headlessui/react"',
      '"Apple"',
      `h(U.Field, null, h(U.Label, null, "Fruit"), h(U.Listbox, { value: v, onChange: setV }, h(U.ListboxButton, null, v),
      h(U.ListboxOptions, { anchor: "bottom" }, ${FRUITS}.map((f) => h(U.ListboxOption, { key: f, value: f }, f)))))`,
    ),
    ...FRUIT,
  ],
  "Radix select": [
    react(
      'import * as S from "@radix-ui/react-select"',
      '""',
      `label("Fruit"), h(S.Root, { value: v, onValueChange: setV }, h(S.Trigger, { id: "w" }, h(S.Value, { placeholder: "Choose" })),
      h(S.Portal, null, h(S.Content, null, h(S.Viewport, null, ${FRUITS}.map((f) => h(S.Item, { key: f, value: f }, h(S.ItemText, null, f)))))))`,
    ),
    ...FRUIT,
  ],
  "Radix switch": [
    react(
      'import * as S from "@radix-ui/react-switch"',
      "false",
      `label("Dark mode"), h(S.Root, { id: "w", checked: v, onCheckedChange: setV, ${BIG} })`,
    ),
    "turn on dark mode",
    "true",
  ],
  "Radix checkbox": [
    react(
      'import * as C from "@radix-ui/react-checkbox"',
      "true",
      `label("Newsletter"), h(C.Root, { id: "w", checked: v, onCheckedChange: setV, ${BIG} })`,
    ),
    "no newsletter",
    "false",
  ],
  "Radix slider": [
    react(
      'import * as S from "@radix-ui/react-slider"',
      "[20]",
      `h(S.Root, { value: v, onValueChange: setV, style: { position: "relative", display: "block", height: 20 } }, h(S.Track), h(S.Thumb, { "aria-label": "Volume", ${BIG} }))`,
    ),
    "volume: 35",
    "35",
  ],
  "react-datepicker": [
    react(
      'import Picker from "react-datepicker"; import "react-datepicker/dist/react-datepicker.css"',
      "null",
      'label("Arrival"), h(Picker, { id: "w", placeholderText: "MM/DD/YYYY", selected: v && new Date(v), onChange: (d) => setV(d?.toDateString()) })',
    ),
    "arrival: 2031-06-04",
    "Wed Jun 04 2031",
  ],
  "flatpickr, read-only": [
    plain(
      'import flatpickr from "flatpickr"; import "flatpickr/dist/flatpickr.css"',
      '<label for="w">Arrival date</label><input id="w">',
      'flatpickr(w, { defaultDate: "2031-03-01", onChange: (_, text) => set(text) })',
    ),
    "arrival: 2031-06-04",
    "2031-06-04",
  ],
  IMask: [
    plain(
      'import IMask from "imask"',
      '<label>Phone <input id="w"></label>',
      'const m = IMask(w, { mask: "(000) 000-0000" }); m.on("accept", () => set(m.unmaskedValue))',
    ),
    "phone: 5550142233",
    "5550142233",
  ],
  Inputmask: [
    plain(
      'import Inputmask from "inputmask"',
      '<label>Phone <input id="w"></label>',
      '(Inputmask.default ?? Inputmask)({ mask: "(999) 999-9999", oncomplete: () => set(w.inputmask.unmaskedvalue()) }).mask(w)',
    ),
    "phone: 5550142233",
    "5550142233",
  ],
  "react-number-format": [
    react(
      'import { NumericFormat } from "react-number-format"',
      '""',
      'label("Amount"), h(NumericFormat, { id: "w", value: v, prefix: "$", thousandSeparator: true, onValueChange: (n) => setV(n.value) })',
    ),
    "amount: 1234.5",
    "1234.5",
  ],
  "react-phone-number-input": [
    react(
      'import Phone from "react-phone-number-input/input"',
      '""',
      'label("Phone"), h(Phone, { id: "w", value: v, onChange: setV })',
    ),
    "phone: +12133734253",
    "+12133734253",
  ],
  "input-otp": [
    react(
      'import { OTPInput } from "input-otp"',
      '""',
      `label("Verification code"), h(OTPInput, { id: "w", maxLength: 6, value: v, onChange: setV, render: () => h("div", { ${BIG} }, v) })`,
    ),
    "verification code: 482193",
    "482193",
  ],
  "Tom Select": [
    plain(
      'import Tom from "tom-select"; import "tom-select/dist/css/tom-select.css"',
      SELECT,
      "new Tom(w, { onChange: set })",
    ),
    ...FRUIT,
  ],
  "Choices.js": [
    plain(
      'import Choices from "choices.js"; import "choices.js/public/assets/styles/choices.css"',
      SELECT,
      "new Choices(w); w.onchange = () => set(w.value)",
    ),
    ...FRUIT,
  ],
  noUiSlider: [
    plain(
      'import { create } from "nouislider"; import "nouislider/dist/nouislider.css"',
      '<div id="w"></div>',
      'create(w, { start: 20, step: 5, range: { min: 0, max: 100 }, handleAttributes: [{ "aria-label": "Volume" }] }).on("update", ([n]) => set(Number(n)))',
    ),
    "volume: 35",
    "35",
  ],
  Quill: [
    plain(
      'import Quill from "quill"; import "quill/dist/quill.core.css"',
      '<p>Message</p><div id="w"></div>',
      'const q = new Quill(w); q.on("text-change", () => set(q.getText().trim()))',
    ),
    "message: Hello there",
    "Hello there",
  ],
};
