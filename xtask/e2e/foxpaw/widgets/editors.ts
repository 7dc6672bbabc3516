// Rich text and code editors.

import { plain, type Widgets } from "./mounting.ts";

const LINES = ['notes: "First line\nSecond line"', "First line|Second line"] as const;
const ADDED = ['Add "Second line" to the end of the notes', "First line|Second line"] as const;
const BOX = '<p>Notes</p><div id="w" style="height:120px"></div>';

const tiny = (text: string): string =>
  plain(
    'import tinymce from "tinymce"; import "tinymce/icons/default"; import "tinymce/themes/silver"; import "tinymce/models/dom"; import "tinymce/skins/ui/oxide/skin.css"',
    `<label for="w">Notes</label><textarea id="w">${text}</textarea>`,
    `tinymce.init({ target: w, skin: false, content_css: false, promotion: false, height: 250 });
     document.forms[0].onsubmit = () => set(tinymce.activeEditor.getContent({ format: "text" }).replace(/\\n+/g, "|"))`,
  );
const tiptap = (text: string): string =>
  plain(
    'import { Editor } from "@tiptap/core"; import Kit from "@tiptap/starter-kit"',
    BOX,
    `new Editor({ element: w, content: "${text}", extensions: [Kit], onUpdate: ({ editor }) => set(editor.getText({ blockSeparator: "|" })) })`,
  );
const codeMirror = (text: string): string =>
  plain(
    'import { EditorView, basicSetup } from "codemirror"',
    BOX,
    `new EditorView({ parent: w, doc: "${text}", extensions: [basicSetup, EditorView.updateListener.of(({ state }) => set(state.doc.toJSON().join("|")))] })`,
  );
const ace = (text: string): string =>
  plain(
    'import ace from "ace-builds"',
    BOX,
    `const editor = ace.edit(w, { value: "${text}" }); editor.on("change", () => set(editor.getValue().replaceAll("\\n", "|")))`,
  );

export const EDITORS: Widgets = {
  "TinyMCE, in its frame": [tiny("Old"), ...LINES],
  "TinyMCE, added to": [tiny("First line"), ...ADDED],
  Tiptap: [tiptap("Old"), ...LINES],
  "Tiptap, added to": [tiptap("First line"), ...ADDED],
  "Quill, with a line break": [
    plain(
      'import Quill from "quill"; import "quill/dist/quill.core.css"',
      BOX,
      'const q = new Quill(w); q.on("text-change", () => set(q.getText().trim().replaceAll("\\n", "|")))',
    ),
    ...LINES,
  ],
  CodeMirror: [codeMirror("Old"), ...LINES],
  "CodeMirror, added to": [codeMirror("First line"), ...ADDED],
  "CodeMirror, with brackets and an indent": [codeMirror(""), 'notes: "f({\n  a: [1]\n})"', "f({|  a: [1]|})"],
  Ace: [ace("Old"), ...LINES],
  "Ace, added to": [ace("First line"), ...ADDED],
  "a page's one unlabelled text area": [
    plain("", '<textarea id="w"></textarea>', "w.oninput = () => set(w.value)"),
    'Write "Back at noon"',
    "Back at noon",
  ],
};
