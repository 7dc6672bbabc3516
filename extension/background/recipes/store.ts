// Keeps recipes by name, each as the text of its file.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { describeRecipe, messageOf, type Summary } from "../base/core.ts";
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

/** It takes another's place only with `replaces`. */
export function keepRecipe(file: string, replaces = false): Promise<void> {
  const { name } = describeRecipe(file);
  return change(async (db) => {
    if (!replaces && (await db.getKey("recipes", name)))
      throw new Error(`there is a recipe called "${name}" already: rename one, or delete it`);
    await db.put("recipes", file, name);
  });
}

export const dropRecipe = (name: string): Promise<void> => change((db) => db.delete("recipes", name));
