// A person who says yes to everything at once, and counts what they were asked.

import type { Question } from "../../extension/background/base/questions.ts";
import type { Firefox } from "../scripts/firefox.ts";

type Counting = { asked?: Question[] };

/** Gives the function that hands over the questions since it was last called. A held request gets "Always". */
export async function oblige({ inside }: Firefox): Promise<() => Promise<Question[]>> {
  await inside.evaluate(() => {
    const [page, seen] = [globalThis as Counting, new Set<string>()];
    page.asked = [];
    browser.runtime.onMessage.addListener(() => {
      browser.runtime.sendMessage({ name: "questions", args: [] }).then((questions: Question[]) => {
        for (const question of questions.filter(({ id }) => !seen.has(id))) {
          seen.add(question.id);
          page.asked?.push(question);
          browser.runtime.sendMessage({ name: "answer", args: [question.id, true, undefined, true] });
        }
      });
    });
  });
  return () => inside.evaluate(() => (globalThis as Counting).asked?.splice(0) ?? []);
}
