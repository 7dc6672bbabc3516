// Accuracy on a corpus of real forms, scored as the corpus's SOURCE.md says. Every third site, by a hash of its
// file's name, is kept aside: its misses are never listed, so that nobody tunes to it.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startPages } from "../harness/pages.ts";

interface Labelled {
  n: number;
  type: string;
  alt?: string[];
}
interface Case {
  file: string;
  lang: string;
  fields: Labelled[];
}
interface Counts {
  forms: number;
  values: number;
  right: number;
  misplaced: number;
  falselyVerified: number;
}

/** Each type's value, and everyday words for its field. The forms take the words in turn. */
const VALUES: Record<string, [value: string, ...keys: string[]]> = {
  email: ["nq@example.org", "email", "e-mail address"],
  "given-name": ["Nora", "first name", "given name"],
  "family-name": ["Quist", "last name", "surname"],
  name: ["Nils Berg", "full name", "name"],
  tel: ["5550142233", "phone", "telephone number", "mobile"],
  username: ["nquist7", "username", "user name"],
  "new-password": ["Zx9!long-enough", "new password", "password"],
  "current-password": ["Old7?secret", "password", "current password"],
  "address-line1": ["12 Elm Street", "street address", "address", "address line 1"],
  "address-line2": ["Flat 4", "address line 2", "apartment"],
  "address-level2": ["Dayton", "city", "town"],
  "address-level1": ["Ohio", "state", "region"],
  "postal-code": ["45402", "postal code", "zip", "postcode"],
  country: ["Canada", "country"],
  organization: ["Acme Tools", "company", "organization"],
  "cc-number": ["4111111111111111", "card number", "credit card number"],
  "cc-name": ["N Q Holder", "name on card", "cardholder"],
  "cc-csc": ["737", "security code", "cvv"],
  "cc-exp": ["11/31", "expiry date", "expiration"],
  "cc-exp-month": ["09", "expiry month"],
  "cc-exp-year": ["32", "expiry year"],
  bday: ["1990-04-17", "date of birth", "birthday"],
};

/** Runs in the page: the value of each labelled text field that a person could type into. */
function typeable(): Record<string, string> {
  const fields = [
    ...document.querySelectorAll<HTMLInputElement>("input[data-case-field],textarea[data-case-field]"),
  ].filter((field) => {
    const { width, height, right, bottom } = field.getBoundingClientRect();
    const isShown =
      field.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      width > 2 &&
      height > 2 &&
      right + scrollX > 0 &&
      bottom + scrollY > 0;
    return (
      isShown &&
      /^(text|email|tel|password|number|search|url|date|textarea)$/.test(field.type) &&
      !field.matches(":disabled") &&
      !field.readOnly
    );
  });
  return Object.fromEntries(fields.map((field) => [field.dataset.caseField, field.value]));
}

const digest = (text: string): number => createHash("sha256").update(text).digest().readUInt16BE();
const bare = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, "");

export async function forms(corpus: string): Promise<void> {
  const cases: Case[] = JSON.parse(readFileSync(join(corpus, "cases.json"), "utf8"));
  const counted: Record<string, Counts> = {};
  const pages = await startPages();
  const read = (): Promise<Record<string, string>> =>
    pages.inside.evaluate(
      `browser.scripting.executeScript({ target: { tabId: ${pages.tab} }, func: ${typeable} }).then(([{ result }]) => result)`,
    ) as Promise<Record<string, string>>;
  try {
    for (const [index, { file, lang, fields }] of cases.entries()) {
      if (index % 100 === 0) console.error(`==> Form ${index + 1} of ${cases.length}`);
      await pages.show(readFileSync(join(corpus, file), "utf8"));
      const before = await read();
      const types = [...new Set(fields.filter(({ n, type }) => n in before && type in VALUES).map(({ type }) => type))];
      if (types.length === 0) continue;
      const hasBothPasswords = types.includes("new-password") && types.includes("current-password");
      const part = (type: string): string => {
        const [value, ...keys] = VALUES[type] ?? [];
        return `${keys[hasBothPasswords && type.endsWith("password") ? Number(type === "current-password") : digest(file + type) % keys.length]}: ${value}`;
      };
      const { verified, checks } = await pages.run(`${types.map(part).join(", ")}, do not submit`);
      const [after, isKeptAside] = [await read(), digest(file) % 3 === 0];
      const name = `${isKeptAside ? "kept aside" : "tuned on"}, ${lang === "en" ? "English" : "other languages"}`;
      counted[name] ??= { forms: 0, values: 0, right: 0, misplaced: 0, falselyVerified: 0 };
      const counts = counted[name];
      let isFaulty = false;
      for (const [at, type] of types.entries()) {
        const value = VALUES[type]?.[0] ?? "";
        const spellings = type === "bday" ? ["19900417", "04171990", "17041990"] : [bare(value)];
        const holders = fields.filter(({ n }) => spellings.includes(bare(after[n] ?? "")));
        const isRight = holders.some((field) => field.type === type);
        const wrong = holders.filter((field) => field.type !== type && !field.alt?.includes(type));
        counts.values++;
        counts.right += Number(isRight);
        counts.misplaced += Number(wrong.length > 0);
        isFaulty ||= !isRight || wrong.length > 0;
        if ((!isRight || wrong.length > 0) && !isKeptAside) {
          console.error(
            `${file} ${part(type).split(":")[0]}: ${wrong.map((field) => `into ${field.type}; `).join("")}${checks[at]?.evidence.slice(0, 90)}`,
          );
        }
      }
      counts.forms++;
      counts.falselyVerified += Number(verified && isFaulty);
    }
  } finally {
    await pages.close();
  }
  const percent = (count: number, { values }: Counts): string => `${((100 * count) / values).toFixed(1)}%`;
  console.table(
    Object.fromEntries(
      Object.entries(counted)
        .sort()
        .map(([name, counts]) => [
          name,
          { ...counts, right: percent(counts.right, counts), misplaced: percent(counts.misplaced, counts) },
        ]),
    ),
  );
}
