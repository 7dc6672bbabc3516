// What a question about held requests shows of them.

import type { HeldWrite } from "foxlend";
import type { VNode } from "preact";
import { Values } from "../base/parts.tsx";

function fieldsOf({ method, url, action, shapes }: HeldWrite, host: string): { label: string; value: string }[] {
  const { host: own, pathname } = new URL(url);
  const place = (own === host ? "" : own) + pathname;
  const operations = shapes.map(({ operation }) => operation).filter(Boolean);
  return [
    method === "WEBSOCKET"
      ? { label: "Live connection", value: `${place}, over which the page can send anything` }
      : { label: "Request", value: `${method} ${place}` },
    ...(operations.length > 0 && method !== "GET" ? [{ label: "Operation", value: operations.join("\n") }] : []),
    ...(action ? [{ label: "After", value: action }] : []),
  ];
}

export function HeldRequests({ writes }: { writes: HeldWrite[] }): VNode {
  const { host } = new URL(writes[0]?.url ?? "about:blank");
  const alike = Map.groupBy(writes, (write) => JSON.stringify(fieldsOf(write, host)));
  return (
    <>
      <p>No press that you approved is behind this. Some sites also search and load lists this way.</p>
      {[...alike].map(([key, { length }]) => (
        <Values
          key={key}
          fields={[...JSON.parse(key), ...(length > 1 ? [{ label: "Times", value: `${length}` }] : [])]}
        />
      ))}
    </>
  );
}
