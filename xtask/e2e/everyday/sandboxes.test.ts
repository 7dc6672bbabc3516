// Snap and Flatpak, laid out as they install Firefox. Their launchers are stand-ins that refuse to start, as the real
// ones cannot read our profile; the program inside is the real Firefox.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { foxpaw } from "../../harness/agent.ts";
import { scratch } from "../../scripts/firefox.ts";
import { html, serve } from "../../sites/server.ts";

const site = await serve(() => html("Page", "<label>City <input></label>"));
after(site.close);

function script(path, body) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

const LAYOUTS = {
  Snap: (root) => ({
    launcher: script(join(root, "usr/bin/firefox"), `exec ${script(join(root, "snap/bin/firefox"), "exit 1")} "$@"`),
    inner: join(root, "snap/firefox/current/usr/lib/firefox/firefox"),
    readable: "snap/firefox/common",
    advice: /permission-set webextensions foxpaw snap.firefox yes/,
  }),
  Flatpak: (root) => ({
    launcher: script(join(root, "flatpak/exports/bin/org.mozilla.firefox"), "exit 1"),
    inner: join(root, "flatpak/app/org.mozilla.firefox/current/active/files/lib/firefox/firefox"),
    readable: ".var/app/org.mozilla.firefox/data",
    advice: /--talk-name=org.freedesktop.NativeMessagingProxy/,
  }),
};

for (const [name, layOut] of Object.entries(LAYOUTS)) {
  test(`a ${name} Firefox runs a task, and install and doctor say what it needs`, async () => {
    const home = scratch();
    const { launcher, inner, readable, advice } = layOut(scratch());
    const command = (...args) => foxpaw(home, args, { FIREFOX: launcher });
    const run = () =>
      command("run", "--headless", "--url", `http://127.0.0.1:${site.port}/`, "--goal", "city: Oslo, do not submit");
    script(inner, `exec "${process.env.FIREFOX}" "$@"`);
    assert.equal((await run()).code, 0);

    const copy = join(home, readable, "foxlend.xpi");
    for (const said of [(await command("install")).stderr, (await command("doctor")).stdout]) {
      assert.ok(said.includes(copy) && existsSync(copy), said);
      assert.match(said, advice);
    }
    await command("uninstall");
    assert.equal(existsSync(copy), false);

    rmSync(inner);
    assert.match((await run()).stderr, new RegExp(`is a ${name}, which cannot read a temporary profile.*set FIREFOX`));
  });
}
