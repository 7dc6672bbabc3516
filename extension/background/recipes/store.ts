// Keeps recipes by name, each as the text of its file.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { describeRecipe, json, localTime, messageOf, type Summary, understand } from "../base/core.ts";
import { changed } from "../base/serve.ts";

interface Schema extends DBSchema {
  recipes: { key: string; value: string };
}

/** One that cannot be read is listed with the cause, and left as it is. */
export type Listed = Summary | { name: string; fault: string };

let opened: Promise<IDBPDatabase<Schema>> | undefined;
let listed: Promise<Listed[]> | undefined;

function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= openDB<Schema>("foxpaw-recipes", 1, { upgrade: (db) => void db.createObjectStore("recipes") });
  return opened;
}

export async function recipeFile(name: string): Promise<string> {
  const file = await (await database()).get("recipes", name);
  if (file === undefined) throw new Error(`there is no recipe "${name}"`);
  return file;
}

export function recipes(): Promise<Listed[]> {
  const describe = (name: string): Promise<Listed> =>
    recipeFile(name)
      .then(describeRecipe)
      .catch((error) => ({ name, fault: messageOf(error) }));
  listed ??= database().then(async (db) => Promise.all((await db.getAllKeys("recipes")).map(describe)));
  return listed;
}

async function change(work: (db: IDBPDatabase<Schema>) => Promise<unknown>): Promise<void> {
  await work(await database());
  listed = undefined;
  changed();
}

/** It takes the place of the one that `replaces` names, and of no other. */
export function keepRecipe(file: string, replaces?: string): Promise<void> {
  const { name } = describeRecipe(file);
  return change(async (db) => {
    const { store, done } = db.transaction("recipes", "readwrite");
    if (name !== replaces && (await store.getKey(name)))
      throw new Error(`there is a recipe called "${name}" already: rename one, or delete it`);
    await Promise.all([replaces && store.delete(replaces), store.put(file, name), done]);
  });
}

export const dropRecipe = (name: string): Promise<void> => change((db) => db.delete("recipes", name));

/** What a recipe's parameters are given. */
export type Values = Record<string, string>;

/** The values, with a date or a number in words spelled as its parameter's example is. */
export const understood = (file: string, values: Values): Values =>
  JSON.parse(understand(file, json(values), localTime().slice(0, 10), browser.i18n.getUILanguage()));
