// A page as foxpaw reads it, and the requests that act on it. All are plain objects.

/** One choice of a select. */
export interface SelectOption {
  value: string;
  label: string;
  selected: boolean;
}

/** Something on the page that a person could use. */
export interface Control {
  frameId: number;
  node: number;
  /** `frameId:node`, constant for the element's lifetime. */
  id: string;
  role:
    | "button"
    | "link"
    | "checkbox"
    | "radio"
    | "switch"
    | "tab"
    | "menuitem"
    | "menuitemradio"
    | "option"
    | "gridcell"
    | "combobox"
    | "textbox"
    | "searchbox"
    | "spinbutton"
    | "slider";
  tag: string;
  /** An input's type. */
  type: string;
  /** Its accessible name; failing that, the text beside it. */
  label: string;
  name: string;
  placeholder: string;
  /** The name of the closest named form, fieldset, dialog or landmark. */
  section: string;
  /** At most 500 characters. A password reads `•••`. */
  value: string;
  options?: SelectOption[];
  checked?: boolean;
  expanded?: boolean;
  disabled: boolean;
  readOnly: boolean;
  required: boolean;
  offscreen: boolean;
  /** Shared by one form's controls in a frame. */
  form?: number;
  submit: boolean;
  /** Within a dialog, listbox, menu or grid. */
  dialog: boolean;
  /** A text field with suggestions. */
  autocomplete: boolean;
  /** A text field with a calendar. */
  picker: boolean;
  /** On a suggestion, the `id` of its field. */
  popupFor?: string;
  /** Such as `DD.MM.YYYY`. */
  dateFormat?: string;
  secret: boolean;
  /** Equal across reads if nothing about it changed. */
  guard: string;
  /** Where it, or Enter in it, sends to. */
  action?: string;
  /** The `action` that was first seen, once that differs. */
  firstAction?: string;
  href?: string;
  /** A hash of its row's text. */
  row?: string;
  /** A little of its card's text, where other controls have the same name. */
  near?: string;
  /** It shows or hides a child list. */
  list?: boolean;
  /** The text of its row or card; for a calendar's day, the caption. */
  context?: string;
  /** The question that a radio button, a checkbox or one of several boxes answers. */
  group?: string;
  /** Text beside it, where that is not its label. */
  hint?: string;
  domId?: string;
  /** The `autocomplete` attribute. */
  autofill?: string;
  /** The `aria-haspopup` attribute. */
  popup?: string;
  /** What a list widget displays around its empty input. */
  shown?: string;
  maxLength?: number;
  /** It has no accessible name, so `label` is the text beside it. */
  guessed?: boolean;
  multiple?: boolean;
  focused?: boolean;
  /** Whether it still holds exactly what foxpaw last typed. This is how a password is checked. */
  intact?: boolean;
}

/** One frame of a page. */
export interface FrameState {
  frameId: number;
  url: string;
  /** What its links are relative to, where that is not its address. */
  base?: string;
  key: string;
  documentId?: string;
  /** The HTTP status of its document, where that is known. */
  status?: number;
  /** Its document has scripts, and so may change by itself. */
  scripted?: boolean;
  /** The visible text of a frame other than the top one. */
  text?: string;
}

/** One reading of a page. */
export interface Snapshot {
  url: string;
  title: string;
  text: string;
  headings: string[];
  /** Content lies below the viewport. */
  more: boolean;
  controls: Control[];
  frames: FrameState[];
  captcha: boolean;
  /** Visible alerts, and fields marked invalid. */
  errors?: string[];
  /** There are more than 20,000 controls, and the rest are left out. */
  cut?: boolean;
}

/** What to do to a control. `attach` takes a file's name, and `key` a key's. */
export type Operation =
  "click" | "type" | "select" | "check" | "uncheck" | "date" | "enter" | "scroll" | "attach" | "key";

/** One action. */
export interface ActRequest {
  op: Operation;
  value?: string;
  /** Every value to choose in a multi-select. */
  values?: string[];
  /** Outline the control briefly. On by default. */
  mark?: boolean;
  /** Type a key at a time. */
  keys?: boolean;
  /** Keep the focus in the field. */
  stay?: boolean;
  /** Stop any submission that this click would cause. */
  hold?: boolean;
}

/** Why an action was not carried out. */
export type Refusal =
  | "stale"
  | "gone"
  | "hidden"
  | "covered"
  | "disabled"
  | "readonly"
  | "unsupported"
  | "navigated"
  | "submit"
  | "destination";

/** What came of an action. It is `ok` only if the page kept the value. */
export interface ActResult {
  ok: boolean;
  reason?: Refusal;
  detail?: string;
  value?: string;
  submitted?: boolean;
}

/** Firefox's `browser`, or a stand-in that carries all page access. */
export interface ScriptingApi {
  scripting: { executeScript(injection: never): Promise<unknown> };
  tabs?: object;
  tabGroups?: object;
}
