// The form controls of Ant Design, Element Plus and Fomantic UI, each labelled as its kit's own forms are.

import { CHOICES, FRUIT, FRUITS, JQUERY, plain, react, TWO_FRUITS, type Widgets } from "./mounting.ts";

const DAY = ["arrival: 2027-04-15", "2027-04-15"] as const;
const RANGE = ["stay: 2027-04-15 to 2027-05-02", "2027-04-15,2027-05-02"] as const;
const LONG = 'Array.from({ length: 200 }, (_, at) => ({ label: "Lot " + at, value: "Lot " + at }))';

const ant = (label: string, control: string, props: string, change = "setV"): string =>
  react(
    `import { Form, ${control.split(".")[0]} } from "antd"`,
    '""',
    `h(Form, { component: false }, h(Form.Item, { label: "${label}", name: "w" }, h(${control}, { onChange: ${change}, ${props} })))`,
  );
const DAY_TEXT = "(_, text) => setV(text)";
const BY_EVENT = (member: string): string => `({ target }) => setV(target.${member})`;

const element = (
  label: string,
  control: string,
  props: string,
  initial = "undefined",
  children = "undefined",
): string =>
  `import { createApp, h, ref, watch } from "vue"; import { ElFormItem, ElOption, ElRadio, ${control} as Own } from "element-plus";
  import "element-plus/dist/index.css"; const v = ref(${initial}); watch(v, set);
  createApp({ render: () => h(ElFormItem, { label: "${label}" }, () =>
    h(Own, { modelValue: v.value, "onUpdate:modelValue": (now) => { v.value = now }, ${props} }, ${children})) }).mount(root)`;
const EL_OPTIONS = `() => ${CHOICES}.map((own) => h(ElOption, own))`;

const fomantic = (label: string, markup: string, code: string): string =>
  plain(
    `${JQUERY}; require("fomantic-ui-css/semantic.js"); require("fomantic-ui-css/semantic.css")`,
    `<div class="ui form"><div class="field"><label>${label}</label>${markup}</div></div>`,
    code,
  );
const dropdown = (classes: string): string =>
  fomantic(
    "Fruit",
    `<div id="w" class="ui ${classes} selection dropdown"><input type="hidden" name="fruit"><i class="dropdown icon"></i>
    <div class="default text">Choose</div><div class="menu"><div class="item" data-value="Apple">Apple</div>
    <div class="item" data-value="Cherry">Cherry</div><div class="item" data-value="Plum">Plum</div></div></div>`,
    "$(w).dropdown({ onChange: set })",
  );

export const KITS: Widgets = {
  "Ant Design select": [ant("Fruit", "Select", `options: ${CHOICES}`), ...FRUIT],
  "Ant Design select, searchable": [ant("Fruit", "Select", `showSearch: true, options: ${CHOICES}`), ...FRUIT],
  "Ant Design select, long": [ant("Lot", "Select", `options: ${LONG}`), "lot: Lot 42", "Lot 42"],
  "Ant Design select, several": [ant("Fruit", "Select", `mode: "multiple", options: ${CHOICES}`), ...TWO_FRUITS],
  "Ant Design tags": [ant("Fruit", "Select", 'mode: "tags"'), ...TWO_FRUITS],
  "Ant Design date": [ant("Arrival", "DatePicker", "", DAY_TEXT), ...DAY],
  "Ant Design range": [ant("Stay", "DatePicker.RangePicker", "", DAY_TEXT), ...RANGE],
  "Ant Design number": [ant("Guests", "InputNumber", ""), "guests: 12", "12"],
  "Ant Design slider": [ant("Volume", "Slider", ""), "volume: 35", "35"],
  "Ant Design switch": [ant("Alerts", "Switch", ""), "alerts: yes", "true"],
  "Ant Design radios": [ant("Fruit", "Radio.Group", `options: ${FRUITS}`, BY_EVENT("value")), ...FRUIT],
  "Ant Design checkboxes": [ant("Fruit", "Checkbox.Group", `options: ${FRUITS}`), ...TWO_FRUITS],
  "Element select": [element("Fruit", "ElSelect", "", "undefined", EL_OPTIONS), ...FRUIT],
  "Element select, searchable": [element("Fruit", "ElSelect", "filterable: true", "undefined", EL_OPTIONS), ...FRUIT],
  "Element select, several": [element("Fruit", "ElSelect", "multiple: true", "[]", EL_OPTIONS), ...TWO_FRUITS],
  "Element tags": [element("Fruit", "ElInputTag", "", "[]"), ...TWO_FRUITS],
  "Element date": [element("Arrival", "ElDatePicker", 'valueFormat: "YYYY-MM-DD"'), ...DAY],
  "Element range": [element("Stay", "ElDatePicker", 'type: "daterange", valueFormat: "YYYY-MM-DD"'), ...RANGE],
  "Element number": [element("Guests", "ElInputNumber", "", "1"), "guests: 12", "12"],
  "Element slider": [element("Volume", "ElSlider", "", "0"), "volume: 35", "35"],
  "Element switch": [element("Alerts", "ElSwitch", "", "false"), "alerts: yes", "true"],
  "Element radios": [
    element("Fruit", "ElRadioGroup", "", '""', `() => ${FRUITS}.map((value) => h(ElRadio, { value }, () => value))`),
    ...FRUIT,
  ],
  "Fomantic dropdown": [dropdown(""), ...FRUIT],
  "Fomantic dropdown, searchable": [dropdown("search"), ...FRUIT],
  "Fomantic dropdown, several": [dropdown("multiple"), ...TWO_FRUITS],
  "Fomantic dropdown, several and searchable": [dropdown("multiple search"), ...TWO_FRUITS],
  "Fomantic toggle": [
    fomantic(
      "",
      '<div id="w" class="ui toggle checkbox"><input type="checkbox"><label>Alerts</label></div>',
      "$(w).checkbox({ onChange() { set(this.checked) } })",
    ),
    "alerts: yes",
    "true",
  ],
  "Fomantic calendar": [
    fomantic(
      "Arrival",
      '<div id="w" class="ui calendar"><div class="ui input"><input type="text"></div></div>',
      '$(w).calendar({ type: "date", onChange: (day) => set(day?.toLocaleDateString("sv")) })',
    ),
    ...DAY,
  ],
};
