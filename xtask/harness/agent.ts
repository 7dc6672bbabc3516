// The `foxpaw` binary as its users meet it: through the official MCP client, and from a shell.

import { type ChildProcess, execFile } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { FOXPAW } from "./desk.ts";

/** Keeps a throwaway Firefox's traffic on this machine. */
export const LOOPBACK = ["--pref", "network.dns.forceResolve=127.0.0.1", "--pref", "dom.security.https_first=false"];

export interface Agent {
  client: Client;
  pid: number;
  /** Gives a tool's structured result, and rejects with the text of its error. */
  use(name: string, args?: Record<string, unknown>, options?: RequestOptions): Promise<Record<string, unknown>>;
}

export async function startAgent(home: string, args: string[] = [], name = "Test agent"): Promise<Agent> {
  const env = { HOME: home, TMPDIR: home, FIREFOX: process.env.FIREFOX ?? "" };
  const transport = new StdioClientTransport({ command: FOXPAW, args: ["mcp", ...LOOPBACK, ...args], env });
  const client = new Client({ name, version: "1" });
  await client.connect(transport);
  // The client checks each result against the schema that it has been shown.
  await client.listTools();
  return {
    client,
    pid: transport.pid ?? -1,
    async use(name, args = {}, options) {
      const { isError, content, structuredContent } = (await client.callTool(
        { name, arguments: args },
        undefined,
        options,
      )) as CallToolResult;
      if (isError) throw new Error(content.map((part) => (part.type === "text" ? part.text : "")).join());
      return structuredContent ?? { content };
    },
  };
}

export interface Ending {
  code: number | null;
  stdout: string;
  stderr: string;
}

export function foxpaw(
  home: string,
  args: string[],
  more: Record<string, string> = {},
): Promise<Ending> & { child: ChildProcess } {
  const { promise, resolve } = Promise.withResolvers<Ending>();
  const env = { ...process.env, HOME: home, TMPDIR: home, ...more };
  const child = execFile(FOXPAW, args, { env, cwd: home }, (_, stdout, stderr) =>
    resolve({ code: child.exitCode, stdout, stderr }),
  );
  return Object.assign(promise, { child });
}
