// Sheets that run a recipe again and again, and one that is killed halfway through a row.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { foxpaw, LOOPBACK } from "../../harness/agent.ts";
import { scratch, until } from "../../scripts/firefox.ts";
import { html, redirect, serve } from "../../sites/server.ts";

const [home, members, posts] = [scratch(), [{ name: "Ana Ruiz", email: "old@x.test" }], []];
let isStuck = false;
const field = (label, value = "") => `<label>${label} <input name="${label.toLowerCase()}" value="${value}"></label>`;
const site = await serve(async ({ method, path, body }, response) => {
  const [, place, id] = path.split("/");
  const [member, given] = [members[id], Object.fromEntries(new URLSearchParams(body))];
  if (method === "POST") {
    posts.push(place);
    if (place === "new") members.push(given);
    else Object.assign(member, given);
    return redirect(response, "/");
  }
  if (place === "card" && isStuck) await sleep(20_000, undefined, { ref: false });
  if (place === "card")
    return html(
      "Card",
      `<h1>${member.name}</h1><form method="post">${field("Code", member.code)}<button>Issue</button></form>`,
    );
  if (place === "new")
    return html("New", `<form method="post">${field("Name")}${field("Email")}<button>Add</button></form>`);
  if (member)
    return html(
      "Member",
      `<h1>${member.name}</h1><form method="post">${field("Email", member.email)}<button>Save</button></form>`,
    );
  const row = ({ name, email, code = "" }, at) => `<tr><td><a href="/member/${at}">${name}</a><td>${email}<td>${code}`;
  return html("Members", `<table><tr><th>Name<th>Email<th>Code${members.map(row).join("")}</table>`);
});
after(site.close);

function sheet(name, path, steps, row, more = []) {
  const [url, parameters] = [`http://club.test:${site.port}${path}`, [{ name: "name" }, { name: "email" }]];
  writeFileSync(join(home, "recipe.json"), JSON.stringify({ recipe: 1, name, url, parameters, steps }));
  writeFileSync(join(home, "rows.csv"), `Name,Email\n${row}\n`);
  return foxpaw(home, ["sheet", "rows.csv", "--recipe", "recipe.json", "--headless", ...LOOPBACK, ...more]);
}

test("a recipe that only changes a record writes whenever the record differs", async () => {
  const steps = [{ set: { Email: "{{email}}" }, in: "{{name}}" }, { press: "Save" }];
  for (const [email, told, count] of [
    ["a@x.test", "1 sent.", 1],
    ["b@x.test", "1 sent.", 2],
    ["a@x.test", "1 sent.", 3],
    ["a@x.test", "0 sent, 1 unchanged.", 3],
  ]) {
    const { code, stdout } = await sheet("Email", "/", steps, `Ana Ruiz,${email}`);
    assert.deepEqual([code, stdout.trim(), members[0].email, posts.length], [0, told, email, count]);
  }
});

test("a row that is killed between two writes says which was made, and a retry makes only the other", async () => {
  const steps = [
    { set: { Name: "{{name}}", Email: "{{email}}" } },
    { press: "Add" },
    { go: "/card/1" },
    { set: { Code: "K7" } },
    { press: "Issue" },
  ];
  const enter = (more) => sheet("Join", "/new", steps, "Bo Lind,bo@x.test", more);
  [isStuck, posts.length] = [true, 0];
  const killed = enter();
  await until("the second page", () => site.visits.some(({ path }) => path === "/card/1"), 60_000);
  killed.child.kill("SIGKILL");
  await killed;
  isStuck = false;
  assert.match((await enter()).stdout, /in doubt.*"Add" was made, so a retry goes on from there/);
  const retried = await enter(["--retry", "doubt"]);
  assert.deepEqual([retried.code, posts, members[1].code], [0, ["new", "card"], "K7"], retried.stdout);
  assert.match((await enter()).stdout, /Bo Lind\): sent on \d{4}-\d\d-\d\d, not sent again\n0 sent, 1 sent before\./);
});
