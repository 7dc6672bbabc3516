// Draws numbered outlines over controls. The numbers are generated content, so a snapshot does not read them.

import type {} from "./protocol.ts";

const STYLE = `i{position:absolute;outline:2px solid #7542e5;outline-offset:2px;border-radius:3px;pointer-events:none}
i::before{content:attr(data-n);position:absolute;right:-10px;top:-12px;min-width:20px;border-radius:10px;
background:#7542e5;color:#fff;font:700 12px/20px system-ui;text-align:center}`;

/** Each mark is a node and its number. */
export default (marks: number[][]): void => {
  const script = window.__foxpaw;
  script?.marks?.remove();
  if (!script || marks.length === 0) return;
  script.marks = document.createElement("foxpaw-marks");
  script.marks.ariaHidden = "true";
  script.marks.style.cssText = "all:initial;position:absolute;top:0;left:0;z-index:2147483647";
  const root = script.marks.attachShadow({ mode: "closed" });
  root.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
  document.documentElement.append(script.marks);
  const own = script.marks;
  setTimeout(() => own.remove(), 60_000);
  const origin = script.marks.getBoundingClientRect();
  for (const [node = 0, number] of marks) {
    const box = script.nodes.get(node)?.getBoundingClientRect();
    if (!box) continue;
    const mark = root.appendChild(document.createElement("i"));
    mark.dataset.n = String(number);
    mark.style.cssText = `left:${box.x - origin.x}px;top:${box.y - origin.y}px;width:${box.width}px;height:${box.height}px`;
  }
};
