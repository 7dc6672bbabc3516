// Editors that stand in for a field, and code editors, which draw their text themselves.

import { contentOf, labelsOf, nearbyText } from "./names.ts";
import { boxOf, parentOf, tidy } from "./tree.ts";

const LINES = ".ace_line,.CodeMirror-line,.view-line";
const CODE_BOX = ".ace_editor,.CodeMirror,.monaco-editor";

/** The code editor for which a text area only takes the keys. */
export const codeBoxOf = (area: Element): Element | null => area.closest(CODE_BOX);

/** The lines that it has drawn, which are those in view. */
export function codeIn(box: Element): string {
  const lines = Array.from(box.querySelectorAll(LINES), (line) => line.textContent ?? "");
  return lines.join("\n").replaceAll("\u00a0", " ").replaceAll("\u200b", "");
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
