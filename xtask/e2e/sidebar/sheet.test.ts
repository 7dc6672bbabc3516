// The Sheet view, clicked through, against the club's own record.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { startDesk } from "../../harness/desk.ts";
import { scratch, until } from "../../scripts/firefox.ts";
import { startClub } from "../../sites/club.ts";

const [club, saved] = [await startClub(), scratch()];
const prefs = {
  "browser.download.folderList": 2,
  "browser.download.dir": saved,
  "browser.download.alwaysOpenPanel": false,
};
const options = { edition: "foxpaw", profile: scratch(), prefs };
let desk = await startDesk(options);
after(() => desk.close().then(club.close));
const names = () => club.members.map(({ name }) => name).join();
const accessible = async () => assert.deepEqual(await desk.flaws(), []);

async function pick(content) {
  await desk.tab.goto(`http://club.test:${club.port}/new`);
  await desk.tab.bringToFront();
  await desk.click("Sheet");
  await desk.pickFile("A CSV, TSV or XLSX file", "members.csv", content);
}

async function tryOneRow() {
  await desk.click("Try one row");
  for (const button of ["Next", "Add member"]) {
    await desk.sees(new RegExp(`Press “${button}”`));
    await desk.click("Approve once");
  }
}

async function sendTheRest() {
  await desk.click("Send the other…");
  await desk.click("Approve all");
}

test("a messy file is confirmed, tried, approved once and entered, and no blank inherits a value", async () => {
  await pick("Name;Zip\nAna;1\nBo;2\nCy;3;4");
  await desk.sees(/Row 4 has a value in column C/);
  await pick(
    "\ufeffNew members\r\n\r\nName;Area;Plan;Newsletter;Joined;Fee;Notes\r\nAna;01234;Senior;yes;03/04/2027;12,50;x\r\n;;;;;;\r\nBo;;;;05/04/2027;7;\r\n=Cy;9;Gold;no;06/04/2027;1;\r\n",
  );
  await desk.sees(/3 rows for club.test[\s\S]*03\/04\/2027 in row 4 may be 2027-04-03 or 2027-03-04/);
  await accessible();
  await desk.click("Confirm");
  await desk.sees(/comes first[\s\S]*comes first/);
  await desk.choose("Joined holds", "day-first");
  await desk.sees(/Joined 2027-04-03/);
  await desk.choose("Area", "Postcode");
  await desk.choose("Notes", "");
  await desk.click("Confirm");
  await tryOneRow();
  await desk.sees(/1 sent · 2 to go/);
  await sendTheRest();
  await desk.sees(/2 sent · 1 failed[\s\S]*Row 7, failed[\s\S]*has no option "Gold"/);
  await accessible();
  assert.deepEqual(club.members, [
    { name: "Ana", zip: "01234", plan: "Senior", news: "on", joined: "2027-04-03", fee: "12.50" },
    { name: "Bo", zip: "", plan: "", joined: "2027-04-05", fee: "7" },
  ]);
  await desk.click("Export results");
  const file = join(saved, "members-results.csv");
  const results = await until("the export", () => existsSync(file) && readFileSync(file, "utf8"));
  assert.match(results, /"Ana","01234".*"sent",""\r\n"Bo".*\r\n"'=Cy".*"failed",/);
  await desk.click("Close this sheet");
});

test("a corrected, re-sorted file sends only what is new", async () => {
  await pick(
    "Fee,Name,Area,Plan,Newsletter,Joined,Notes\n1,Cy,9,Junior,no,2027-04-06,\n7,Bo,,,,2027-04-05,\n12.50,Ana,01234,Senior,yes,2027-04-03,x\n",
  );
  await desk.sees(/The columns go where they went the last time/);
  await desk.click("Confirm");
  await desk.sees(/0 sent · 1 to go · 2 sent before/);
  await tryOneRow();
  await desk.sees(/Sent and verified now: 1 row. Sent before, and not again: 2 rows./);
  assert.equal(names(), "Ana,Bo,Cy");
  await desk.click("Close this sheet");
});

test("a typo in the first row stalls nothing, and its row can be corrected or skipped", async () => {
  club.members.length = 0;
  const file = "Name,Plan,Fee\nEd,Senoir,31\nFay,Junior,32\nGus,Gold,33\nTotal,,96";
  await pick(file);
  await desk.click("Confirm");
  await tryOneRow();
  await desk.sees(/1 sent · 1 to go · 1 failed · 1 skipped/);
  await desk.click("Row 2: Correct");
  await desk.type("Plan", "Senior");
  await accessible();
  if (process.env.PICTURES) writeFileSync(join(process.env.PICTURES, "correction.png"), await desk.picture());
  await desk.click("Row 2: Retry");
  await desk.sees(/2 to go[\s\S]*Send the other 2 rows/);
  await sendTheRest();
  await desk.click("Row 4: Skip");
  await desk.sees(/2 sent · 2 skipped/);
  assert.deepEqual(
    club.members.map(({ name, plan }) => `${name} ${plan}`),
    ["Fay Junior", "Ed Senior"],
  );
  await desk.click("Close this sheet");
  await pick(file.replace("Senoir", "Senior"));
  await desk.click("Confirm");
  await desk.sees(/0 sent · 2 skipped · 2 sent before/);
  await desk.click("Close this sheet");
});

test("it pauses for a 429, a sign-in, three failures and the Pause button, and survives a restart mid-send", async () => {
  club.members.length = 0;
  await pick(`Name,Fee\n${[..."ABCDEFGHI"].map((name, at) => `${name},${at + 100}`).join("\n")}`);
  await desk.click("Confirm");
  await tryOneRow();
  await desk.sees(/1 sent/);
  club.gate = (_, response) => Object.assign(response, { statusCode: 429 }) && "Slow down";
  await sendTheRest();
  await desk.sees(/1 sent · 8 to go[\s\S]*HTTP 429/);

  [club.gate, club.isSignedOut] = [undefined, true];
  await desk.click("Resume");
  await desk.sees(/1 sent · 8 to go[\s\S]*asks for a sign-in/);

  [club.gate, club.isSignedOut] = [() => '<p role="alert">Error: that fee is invalid</p>', false];
  await desk.click("Resume");
  await desk.sees(/1 sent · 5 to go · 3 rejected[\s\S]*Three rows in a row/);

  club.gate = () => desk.sees(/1 sent · 5 to go · 3 rejected/).then(() => desk.click("Pause"));
  await desk.click("Resume");
  await desk.sees(/2 sent · 4 to go · 3 rejected[\s\S]*Paused/);

  const cutOff = Promise.withResolvers();
  club.gate = ({ name }) => (name === "G" ? desk.close().then(cutOff.resolve) : desk.reopenSidebar());
  await desk.click("Resume");
  await cutOff.promise;
  club.gate = undefined;
  desk = await startDesk(options);
  await desk.click("Sheet");
  await desk.sees(/3 sent · 2 to go · 1 in doubt · 3 rejected[\s\S]*Row 8, in doubt/);
  await accessible();
  await desk.click("Resume");
  await desk.sees(/5 sent · 1 in doubt/);
  await desk.click("Row 8: It was sent");
  await desk.click("Retry the rejected");
  await desk.click("Resume");
  await desk.sees(/Every row has been sent/);
  assert.equal(names(), "A,E,F,G,H,I,B,C,D");
  await desk.click("Close this sheet");
});

test("a sheet that was stored in format version 1 opens with its journal", async () => {
  const entries = JSON.parse(readFileSync("extension/core/tests/records/journal-1.json", "utf8"));
  const stored = JSON.parse(readFileSync("extension/core/tests/records/desk-1.json", "utf8"));
  await desk.inside.evaluate(
    async (entries, { key, sheet, trust }) => {
      const db = await new Promise((resolve) =>
        indexedDB.open("foxpaw-sheets").addEventListener("success", ({ target }) => resolve(target.result)),
      );
      const transaction = db.transaction(["desk", "entries"], "readwrite");
      for (const entry of entries) transaction.objectStore("entries").put(entry, [sheet.terms.url, entry.row]);
      const records = { key, trust, sheet: { ...sheet, bytes: new TextEncoder().encode(sheet.bytes) } };
      for (const [name, value] of Object.entries(records)) transaction.objectStore("desk").put(value, name);
      await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    },
    entries,
    stored,
  );
  await desk.close();
  desk = await startDesk(options);
  await desk.click("Sheet");
  await desk.sees(/fees.csv[\s\S]*1 sent · 1 to go · 1 in doubt\s+Resume/);
  await desk.click("Close this sheet");
});

test("a file with a password in it is never stored", async () => {
  await pick("Name,Password\nZed,hunter2");
  assert.doesNotMatch(await desk.sees(/1 row for/), /hunter2/);
  await desk.click("Confirm");
  await desk.sees(/1 to go/);
  await desk.close();
  desk = await startDesk(options);
  await desk.click("Sheet");
  await desk.sees(/members.csv holds secrets, so it was not stored/);
});
