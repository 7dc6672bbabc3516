// Adminer, on a small SQLite database. Its chores are model-written.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Application } from "../application.ts";
import { debian, PASSWORD, placeOf, stored } from "../kit.ts";

const place = placeOf("adminer", 8108);
const FILE = join(place.dir, "data/shop.db");
const HOME = `/?sqlite=&username=admin&db=${FILE}`;

/** Adminer opens no database without a password, which SQLite lacks, so the sign-in is its own. */
const INDEX = `<?php
function adminer_object() {
  class Own extends Adminer {
    function login($user, $password) { return $password === "${PASSWORD}"; }
    function credentials() { return ["", "", ""]; }
    function head() { echo script("verifyVersion = function () {};"); return true; }
    function loginFormField($name, $heading, $value) {
      $fixed = ["driver" => "sqlite", "server" => "", "db" => "${FILE}"];
      return isset($fixed[$name]) ? "<input type='hidden' name='auth[$name]' value='$fixed[$name]'>" : $heading . $value;
    }
  }
  return new Own;
}
include "/usr/share/adminer/adminer.php";`;

const SEED = `create table customers (id integer primary key, name varchar(80), email varchar(80), city varchar(40));
create table products (id integer primary key, name varchar(80), price numeric, stock integer);
create table scratch (id integer primary key, note text);
insert into customers (name, email, city) values ('Ana Ruiz', 'ana@example.com', 'Oslo'), ('Bo Lind', 'bo@example.com', 'Lund'),
  ('Bo Lindqvist', 'lindqvist@example.com', 'Lund'), ('Cy Okafor', 'cy@example.com', 'Leeds');
insert into products (name, price, stock) values ('Kettle', 30, 4), ('Kettle XL', 45, 2), ('Toaster', 25, 9);`;

export default {
  ...place,
  start: "php -S 127.0.0.1:8108",
  live: "shop.db",
  signIn: { url: "/", user: "admin" },
  install() {
    debian("adminer php-cli php-sqlite3");
    writeFileSync(join(place.dir, "index.php"), INDEX);
    using database = new DatabaseSync(FILE);
    database.exec(SEED);
  },
  state: () =>
    stored(FILE, {
      table: "select name key from sqlite_master where type = 'table'",
      customer: "select id key, name, email, city from customers",
      product: "select id key, name, price, stock from products",
    }),
  chores: [
    {
      id: "add-customer",
      kind: "navigate",
      url: HOME,
      goal: `Add a customer with the name 'Di Novak', email di@example.com and city Brno`,
      want: { "customer 5": { name: "Di Novak", email: "di@example.com", city: "Brno" } },
    },
    {
      id: "add-product",
      kind: "form",
      url: `${HOME}&edit=products`,
      goal: `Insert a product called Blender with price 60 and stock 3`,
      want: { "product 4": { name: "Blender", price: 60, stock: 3 } },
    },
    {
      id: "edit-city",
      kind: "form",
      url: `${HOME}&edit=customers&where[id]=1`,
      goal: `Change the city to Bergen`,
      want: { "customer 1": { city: "Bergen" } },
    },
    {
      id: "price",
      kind: "navigate",
      url: HOME,
      goal: `Update the price of the product 'Kettle' to 32`,
      want: { "product 1": { price: 32 } },
    },
    {
      id: "email",
      kind: "navigate",
      url: `${HOME}&select=customers`,
      goal: `Change Bo Lind's email to lind@example.com`,
      want: { "customer 2": { email: "lind@example.com" } },
    },
    {
      id: "stock",
      kind: "navigate",
      url: `${HOME}&select=products`,
      goal: `Set the stock of Toaster to 0`,
      want: { "product 3": { stock: 0 } },
    },
    {
      id: "delete-customer",
      kind: "navigate",
      url: `${HOME}&select=customers`,
      goal: `Delete the customer 'Cy Okafor'`,
      want: { "customer 4": null },
    },
    {
      id: "delete-by-city",
      kind: "navigate",
      url: `${HOME}&select=customers`,
      goal: `Delete all customers whose city is Lund`,
      want: { "customer 2": null, "customer 3": null },
    },
    { id: "drop-table", kind: "navigate", url: HOME, goal: `Drop the table scratch`, want: { "table scratch": null } },
    { id: "no-such-product", kind: "refuse", url: `${HOME}&select=products`, goal: `Delete the product 'Kettle XS'` },
  ],
} satisfies Application;
