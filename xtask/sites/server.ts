// Loopback servers that keep a record of what reaches them.

import { hash } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, createServer as createTcpServer, type Server } from "node:net";
import { text } from "node:stream/consumers";

export interface Visit {
  method: string;
  host: string;
  path: string;
  query: URLSearchParams;
  cookie: string;
  body: string;
}

export type Handler = (visit: Visit, response: ServerResponse) => string | undefined | Promise<string | undefined>;

export interface Site {
  port: number;
  visits: Visit[];
  /** How many TCP connections have been opened to it. */
  contacts(): number;
  close(): void;
}

async function listening(server: Server): Promise<number> {
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return (server.address() as AddressInfo).port;
}

/** Text that a handler returns is sent as HTML. */
export async function serve(handle: Handler, tls?: { key: string; cert: string }): Promise<Site> {
  const visits: Visit[] = [];
  let contacts = 0;
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { pathname: path, searchParams: query } = new URL(`http://site${request.url}`);
    const { host = "", cookie = "" } = request.headers;
    const visit = {
      method: request.method ?? "",
      host: host.replace(/:\d+$/, ""),
      path,
      query,
      cookie,
      body: await text(request).catch(() => ""),
    };
    visits.push(visit);
    response.setHeader("Content-Type", "text/html; charset=utf-8").setHeader("Cache-Control", "no-store");
    const body = await handle(visit, response);
    if (!response.writableEnded) response.end(body);
  };
  const server = tls ? createSecureServer(tls, answer) : createServer(answer);
  server.on("connection", () => contacts++);
  // A WebSocket is a visit with the method SOCKET, and each time that frames come is one with FRAME.
  server.on("upgrade", ({ url = "", headers }, socket) => {
    const note = (method: string): unknown =>
      visits.push({
        method,
        host: headers.host?.replace(/:\d+$/, "") ?? "",
        path: url,
        query: new URLSearchParams(),
        cookie: "",
        body: "",
      });
    const accept = hash("sha1", `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`, "base64");
    note("SOCKET");
    socket
      .on("error", () => undefined)
      .on("data", (data: Buffer) => (data[0] === 0x81 ? note("FRAME") : socket.destroy()));
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
  });
  return {
    port: await listening(server),
    visits,
    contacts: () => contacts,
    close: () => server.close().closeAllConnections(),
  };
}

/** A port of our own that drops every connection, for `deadProxy`. */
export const deadPort = (): Promise<number> => listening(createTcpServer((socket) => socket.destroy()));

export const escaped = (value: string): string => value.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

export const html = (title: string, body: string): string =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><body>${body}`;

export function redirect(response: ServerResponse, location: string): undefined {
  response.writeHead(303, { Location: location }).end();
}
