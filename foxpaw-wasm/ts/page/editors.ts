// Editors that stand in for a field, and code editors, which draw their text themselves.

import { contentOf, labelsOf, nearbyText } from "./names.ts";
import { boxOf, parentOf, tidy } from "./tree.ts";

const LINES = ".ace_line,.CodeMirror-line,.view-line";
const CODE_BOX = ".ace_editor,.CodeMirror,.monaco-editor";

/** The code editor for which an element only takes the keys. */
export const codeBoxOf = (area: Element): Element | null =>
  area.matches("textarea,.CodeMirror-code") ? area.closest(CODE_BOX) : null;

export const isCodeBox = (classes: string): boolean => /(^| )CodeMirror( |$)/.test(classes);

interface CodeMirror5 {
  getValue(): unknown;
  execCommand(name: string): void;
  replaceSelection(text: string, collapse: "end", origin: "+input"): void;
}

/** CodeMirror 5 takes in what is typed only on a timer, and leaves itself on its box for callers. */
export const mirrorOf = (box: Element): CodeMirror5 | undefined =>
  box.matches(".CodeMirror")
    ? (box as unknown as { wrappedJSObject: { CodeMirror?: CodeMirror5 } }).wrappedJSObject.CodeMirror
    : undefined;

/** Its text, or where it does not tell that, the lines that it has drawn. */
export function codeIn(box: Element): string {
  const whole = typeof mirrorOf(box)?.getValue === "function" ? mirrorOf(box)?.getValue() : undefined;
  const lines = (): string[] => Array.from(box.querySelectorAll(LINES), (line) => line.textContent ?? "");
  return typeof whole === "string" ? whole : lines().join("\n").replaceAll("\u00a0", " ").replaceAll("\u200b", "");
}

/** The label of the hidden field that an editor stands in for. */
export function nameBehind(editor: Element, depths: number): string {
  let part: Element | null = editor;
  for (let depth = 0; part && depth < depths && part.localName !== "form"; part = parentOf(part), depth++) {
    const sides = [part.previousElementSibling, part.nextElementSibling];
    const field = sides.find(
      (side) => side?.matches("textarea,input[id]:not([type]),input[id][type=text]") && !boxOf(side),
    );
    if (field)
      return (
        tidy(
          labelsOf(field)
            .map((label) => contentOf(label))
            .join(" "),
        ) || nearbyText(field)
      );
  }
  return "";
}
