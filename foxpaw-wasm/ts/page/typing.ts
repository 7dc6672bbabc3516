// Putting a value into a field, so that the page's own code hears of it.

import { codeBoxOf, mirrorOf } from "./editors.ts";
import { blur, fire, fireInput, fireKey, focus, press } from "./events.ts";
import type { FileData } from "./protocol.ts";

type Edge = "start" | "end";

const TEXTUAL = /^(text|search|url|tel|password|email|number|textarea)$/;

/** The whole text at once. Our view of `value` is the browser's own setter, past any that a framework has added. */
function replace(input: HTMLInputElement, text: string): void {
  const last = text.slice(-1) || "Backspace";
  // In an empty box, Backspace would take a chip away.
  const isTextual = TEXTUAL.test(input.type) && Boolean(text || input.value);
  if (isTextual) fireKey(input, "keydown", last);
  input.value = isTextual && input.maxLength >= 0 ? text.slice(0, input.maxLength) : text;
  fireInput(input, "input", text);
  if (isTextual) fireKey(input, "keyup", last);
}

/** A key at a time through Firefox's editor, which is what masks listen to. */
async function typeKeys(input: HTMLInputElement, text: string, turn: () => Promise<void>): Promise<void> {
  await turn();
  input.select();
  if (input.value)
    press(input, "Backspace", () => fireInput(input, "beforeinput", "") && document.execCommand("delete"));
  await turn();
  if (input.selectionStart !== null && !/[\p{L}\p{N}]/u.test(input.value)) input.setSelectionRange(0, 0);
  for (const key of text) {
    press(input, key, () => fireInput(input, "beforeinput", key) && document.execCommand("insertText", false, key));
    await turn();
  }
}

async function typeRich(editor: Element, text: string, turn: () => Promise<void>, at?: Edge): Promise<void> {
  getSelection()?.selectAllChildren(editor);
  if (at) {
    // Outside its last paragraph, new text would get a block of its own.
    const side = at === "end" ? "lastElementChild" : "firstElementChild";
    const block = editor[side];
    if (block?.matches("p,div") && block === editor[at === "end" ? "lastChild" : "firstChild"])
      getSelection()?.selectAllChildren(block);
    getSelection()?.[at === "end" ? "collapseToEnd" : "collapseToStart"]();
  }
  // An editor with a model of its own reads the selection from a later event.
  document.dispatchEvent(new Event("selectionchange"));
  await turn();
  // An editor starts a new line on Enter, and not on a line feed within typed text.
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (index > 0 && fireInput(editor, "beforeinput", "", "insertParagraph")) document.execCommand("insertParagraph");
    if ((line || (index === 0 && !at)) && fireInput(editor, "beforeinput", line))
      document.execCommand(line ? "insertText" : "delete", false, line);
    await turn();
  }
}

/** A code editor selects by its own keys, and takes what is then typed into its hidden text area. */
async function typeCode(area: Element, text: string, turn: () => Promise<void>, at?: Edge): Promise<void> {
  const isMac = navigator.platform.startsWith("Mac");
  const [toStart, toEnd] = isMac ? ["ArrowUp", "ArrowDown"] : ["Home", "End"];
  const held = isMac ? { metaKey: true } : { ctrlKey: true };
  for (const type of ["keydown", "keyup"]) fireKey(area, type, at ? (at === "end" ? toEnd : toStart) : "a", held);
  await turn();
  if (text) document.execCommand("insertText", false, text);
  else press(area, "Backspace");
  await turn();
}

/** A grid's cell opens its editor on F2 or a double click, and takes the value on Enter. Gives `false` if it has none. */
export async function typeInCell(cell: Element, text: string, turn: () => Promise<void>): Promise<boolean> {
  const openers = [
    () => press(cell, "F2"),
    () => cell.dispatchEvent(new MouseEvent("dblclick", { bubbles: true, composed: true })),
  ];
  focus(cell);
  for (const open of openers) {
    open();
    await turn().then(turn);
    const editor = cell.querySelector<HTMLInputElement>("input:not([type=hidden],[type=checkbox]),textarea");
    if (!editor) continue;
    replace(editor, text);
    await turn();
    press(editor, "Enter");
    return true;
  }
  return false;
}

/** A slider or a stepper that is not an input moves by its arrow keys, until it arrives or stops getting closer. */
async function step(widget: Element, text: string, turn: () => Promise<void>): Promise<void> {
  const gap = (): number => Number(text) - Number(widget.ariaValueNow);
  // A date's segment takes its digits.
  if (widget.role === "spinbutton" && gap() !== 0) {
    for (const digit of text) {
      press(widget, digit, () => void fireInput(widget, "beforeinput", digit));
      await turn();
    }
  }
  const [up, down] = widget.role === "slider" ? ["ArrowRight", "ArrowLeft"] : ["ArrowUp", "ArrowDown"];
  for (let before = Infinity, steps = 0; Math.abs(gap()) < before && gap() !== 0 && steps < 2000; steps++) {
    before = Math.abs(gap());
    press(widget, gap() > 0 ? up : down);
    await turn();
  }
}

export async function type(
  element: Element,
  text: string,
  how: { keys?: boolean; stay?: boolean; at?: Edge },
  turn: () => Promise<void>,
): Promise<void> {
  const input = element as HTMLInputElement;
  focus(element);
  const code = codeBoxOf(element);
  const mirror = code && mirrorOf(code);
  if (mirror) {
    mirror.execCommand(how.at ? (how.at === "end" ? "goDocEnd" : "goDocStart") : "selectAll");
    mirror.replaceSelection(text, "end", "+input");
  } else if (code) await typeCode(element, text, turn, how.at);
  else if (element.localName !== "input" && element.localName !== "textarea") {
    await ((element as HTMLElement).isContentEditable && element.role !== "spinbutton"
      ? typeRich(element, text, turn, how.at)
      : step(element, text, turn));
  } else {
    await Promise.resolve();
    if (how.keys && TEXTUAL.test(input.type) && text.length <= 200) await typeKeys(input, text, turn);
    else replace(input, text);
    await Promise.resolve();
    if (!how.stay) fire(element, "change");
  }
  await Promise.resolve();
  if (!how.stay) blur(element);
}

function commit(element: Element, change: () => void): void {
  focus(element);
  change();
  fire(element, "input");
  fire(element, "change");
  blur(element);
}

/** Gives `false` if an option is absent or disabled. */
export function select(element: HTMLSelectElement, values: string[]): boolean {
  const options = Array.from(element.querySelectorAll<HTMLOptionElement>("option:enabled"));
  const chosen = values.map((value) => options.find((option) => option.value === value));
  if (chosen.includes(undefined) || (values.length > 1 && !element.multiple)) return false;
  commit(element, () => {
    for (const option of element.multiple ? options : chosen) if (option) option.selected = chosen.includes(option);
  });
  return true;
}

export function attach(element: HTMLInputElement, files: FileData[]): void {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files)
    transfer.items.add(new File([Uint8Array.fromBase64(base64)], name, { type }));
  commit(element, () => {
    element.files = transfer.files;
  });
}
