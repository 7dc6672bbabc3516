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
const codeMirror5 = (text: string, inputStyle = "textarea"): string =>
  plain(
    'import CodeMirror from "codemirror5"; import "codemirror5/lib/codemirror.css"',
    `<label for="w">Notes</label><textarea id="w">${text}</textarea>`,
    `CodeMirror.fromTextArea(w, { lineNumbers: true, inputStyle: "${inputStyle}" }).on("change", (own) => set(own.getValue("|")))`,
  );
const quill = (text: string): string =>
  plain(
    'import Quill from "quill"; import "quill/dist/quill.snow.css"',
    `<label>Notes</label><div id="w">${text}</div>`,
    'const q = new Quill(w, { theme: "snow" }); q.on("text-change", () => set(q.getText().trim().replaceAll("\\n", "|")))',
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
  "CodeMirror 5": [codeMirror5("Old"), ...LINES],
  "CodeMirror 5, empty": [codeMirror5(""), ...LINES],
  "CodeMirror 5, added to": [codeMirror5("First line"), ...ADDED],
  "CodeMirror 5, longer than it draws": [
    codeMirror5("Old\n".repeat(300)),
    [{ set: { Notes: "New\n".repeat(300).trim() } }, { submit: true }],
    "New|".repeat(300).slice(0, -1),
  ],
  "CodeMirror 5, as editable content": [codeMirror5("Old", "contenteditable"), ...LINES],
  "Quill, under its toolbar": [quill("<p>Old</p><p>text</p>"), ...LINES],
  "Quill, added to": [quill("<p>First line</p>"), ...ADDED],
  Ace: [ace("Old"), ...LINES],
  "Ace, added to": [ace("First line"), ...ADDED],
  "a page's one unlabelled text area": [
    plain("", '<textarea id="w"></textarea>', "w.oninput = () => set(w.value)"),
    'Write "Back at noon"',
    "Back at noon",
  ],
};
