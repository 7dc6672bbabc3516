// Tests that judge a goal by what the server gets.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { GoalInput, PlanInput } from "foxpaw";
import type { Pages, Routes } from "./pages.ts";

/** Gives a page `post(body)`, which says "Saved.", and `sends(body)` for its form `f`. */
export const POST = `<p role="status" id="news"></p><script>
  const post = (body) => fetch("/done", { method: "POST", body: JSON.stringify(body) }).then(() => { news.textContent += " Saved." });
  const sends = (body) => { f.onsubmit = (event) => { event.preventDefault(); const own = body(); if (own) post(own) } };
</script>`;

/** Makes a page store what its fields held when they were last changed, as a site that saves them would. */
export const KEEPS = `<script>{
  const [fields, key] = [[...document.querySelectorAll("input,select,textarea")], location.href];
  JSON.parse(sessionStorage[key] ?? "[]").forEach((held, at) => { [fields[at].value, fields[at].checked] = held });
  addEventListener("change", () => { sessionStorage[key] = JSON.stringify(fields.map((own) => [own.value, own.checked])) }, true);
}</script>`;

type Check = (
  name: string,
  page: Routes | string,
  goal: GoalInput | PlanInput,
  posts: object[],
  isVerified?: boolean,
) => void;

/** Each test runs a goal on a page, and wants just these posts. */
export function checksOn(pages: Pages): Check {
  return (name, page, goal, posts, isVerified = posts.length > 0) =>
    void test(name, async () => {
      await pages.show(page);
      const result = await pages.run(goal);
      const told = JSON.stringify(result);
      assert.deepEqual(pages.posts(), posts, told);
      assert.equal(result.verified, isVerified, told);
      assert.equal(result.delivery === "unsent", posts.length === 0, told);
    });
}
