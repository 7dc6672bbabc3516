// What the way from an MCP client to the extension adds to a call.

import { startAgent } from "../harness/agent.ts";
import { startDesk } from "../harness/desk.ts";
import { interleaved, type Row } from "./measure.ts";

const CALLS = 100;

export async function agents(): Promise<Row[]> {
  console.error("==> Timing the bridge");
  const desk = await startDesk();
  await desk.sees(/Agents can ask/);
  const agent = await startAgent(desk.home);
  async function ours(): Promise<number> {
    const start = performance.now();
    for (let call = 0; call < CALLS; call++) await agent.use("list_loans");
    return (performance.now() - start) / CALLS;
  }
  const fromSidebar = (): Promise<number> =>
    desk.inside.evaluate(async (calls) => {
      const start = performance.now();
      for (let call = 0; call < calls; call++) await browser.runtime.sendMessage({ name: "questions", args: [] });
      return (performance.now() - start) / calls;
    }, CALLS);
  try {
    const [time = 0, baseline] = await interleaved(11, [ours, fromSidebar]);
    return [
      {
        what: "A whole `list_loans` call over MCP, beside a sidebar's message",
        ours: time,
        baseline,
        unit: "ms",
        target: "5 ms more",
      },
    ];
  } finally {
    await agent.client.close();
    await desk.close();
  }
}
