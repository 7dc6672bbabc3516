#!/usr/bin/env node
// The `foxpaw` command of the npm package. It runs the prebuilt program, which is in a package for each platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

function program(): string {
  const [platform, file] = [
    `${process.platform}-${process.arch}`,
    process.platform === "win32" ? "foxpaw.exe" : "foxpaw",
  ];
  try {
    return createRequire(import.meta.url).resolve(`foxpaw-mcp-${platform}/${file}`);
  } catch {
    console.error(
      `error: the package foxpaw-mcp-${platform} is not installed. Install with optional dependencies, or run \`cargo install foxpaw-mcp\`.`,
    );
    return process.exit(2);
  }
}

const child = spawn(program(), process.argv.slice(2), { stdio: "inherit" });
// A run that is stopped still lists its writes, so this process waits for that.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
child.on("error", ({ message }) => {
  console.error(`error: foxpaw could not be started: ${message}`);
  process.exit(2);
});
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : (code ?? 2)));
