// WordPress, from Debian, on a MariaDB of its own. Its chores are model-written.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Application, Storage } from "../application.ts";
import { debian, PASSWORD, placeOf, shell } from "../kit.ts";

const place = placeOf("wordpress", 8109);
const CLIENT = `mariadb --no-defaults --socket=${place.dir}/db.sock`;
const DATABASE = `--no-defaults --user=root --datadir=${place.dir}/data/db --innodb-log-file-size=8M`;

const CONFIG = `<?php
$settings = ["DB_NAME" => "site", "DB_USER" => "root", "DB_PASSWORD" => "", "DB_HOST" => "localhost:${place.dir}/db.sock",
  "WP_HOME" => "${place.base}", "WP_SITEURL" => "${place.base}", "WP_DEFAULT_THEME" => "twentytwentyone",
  "WP_HTTP_BLOCK_EXTERNAL" => true, "DISABLE_WP_CRON" => true];
foreach ($settings as $name => $value) define($name, $value);
function wp_mail() { return true; }
$table_prefix = "wp_";
require_once ABSPATH . "wp-settings.php";`;

const SEED = `<?php
define("WP_INSTALLING", true);
require "site/wp-load.php";
require "site/wp-admin/includes/upgrade.php";
wp_install("Harbour News", "admin", "admin@example.com", false, "", "${PASSWORD}");
update_option("show_avatars", 0);
update_option("permalink_structure", "");
foreach (["marta", "tomas", "tomasz"] as $user) wp_create_user($user, "${PASSWORD}", "$user@example.com");
foreach (["Events", "Events archive", "Recipes"] as $name) wp_insert_term($name, "category");
foreach (["ferry", "winter"] as $name) wp_insert_term($name, "post_tag");
foreach (["Ferry timetable", "Ferry timetable 2019", "Market day"] as $title)
  $post = wp_insert_post(["post_title" => $title, "post_status" => "publish", "post_author" => 1]);
foreach (["Ingrid" => "Lovely stalls", "Pavel" => "Where can I park?"] as $author => $text)
  wp_insert_comment(["comment_post_ID" => $post, "comment_author" => $author, "comment_content" => $text, "comment_approved" => 0]);`;

const meta = (name: string): string =>
  `(select meta_value from wp_usermeta where user_id = ID and meta_key = '${name}')`;
const QUERIES = [
  "select concat('post ', post_title), json_object('status', post_status) from wp_posts where post_type in ('post', 'page') and post_status != 'auto-draft'",
  "select concat(taxonomy, ' ', term_id), json_object('name', name, 'description', description, 'parent', parent) from wp_terms join wp_term_taxonomy using (term_id) where taxonomy in ('category', 'post_tag')",
  `select concat('user ', user_login), json_object('email', user_email, 'site', user_url, 'first', ${meta("first_name")}, 'last', ${meta("last_name")}, 'role', substring_index(substring_index(${meta("wp_capabilities")}, '"', 2), '"', -1)) from wp_users`,
  "select concat('comment ', comment_author), json_object('approved', comment_approved, 'text', comment_content) from wp_comments",
  "select concat('option ', option_name), json_object('value', option_value) from wp_options where option_name in ('blogname', 'blogdescription', 'posts_per_page', 'users_can_register', 'start_of_week', 'default_role')",
];

function state(): Storage {
  const lines = shell(place.dir, `${CLIENT} -NBr site -e "$SQL"`, { SQL: QUERIES.join(";") })
    .trim()
    .split("\n");
  return Object.fromEntries(
    lines.map((line) => line.split("\t")).map(([key, columns = "{}"]) => [key, JSON.parse(columns)]),
  );
}

export default {
  ...place,
  env: { PHP_CLI_SERVER_WORKERS: "3" },
  start: `bash -c 'mariadbd ${DATABASE} --skip-networking --skip-grant-tables --socket=${place.dir}/db.sock &
    until ${CLIENT} -e "create database if not exists site"; do sleep 0.1; done; php -S 127.0.0.1:8109 -t site'`,
  signIn: { url: "/wp-login.php", user: "admin" },
  install() {
    debian("wordpress wordpress-theme-twentytwentyone mariadb-server php-cli php-mysql");
    shell(place.dir, `rm -rf site; cp -rL /usr/share/wordpress site || true; mariadb-install-db ${DATABASE}`);
    writeFileSync(join(place.dir, "site/wp-config.php"), CONFIG);
    writeFileSync(join(place.dir, "seed.php"), SEED);
  },
  seed: () => shell(place.dir, "php seed.php"),
  state,
  chores: [
    {
      id: "site-title",
      kind: "navigate",
      url: "/wp-admin/",
      goal: `Change the site title to 'Harbour Gazette'`,
      want: { "option blogname": { value: "Harbour Gazette" } },
    },
    {
      id: "week",
      kind: "form",
      url: "/wp-admin/options-general.php",
      goal: `Set the tagline to "News from the quay" and make the week start on Sunday`,
      want: { "option blogdescription": { value: "News from the quay" }, "option start_of_week": { value: "0" } },
    },
    {
      id: "new-category",
      kind: "navigate",
      url: "/wp-admin/",
      goal: `Create a new category with the name 'Weather'`,
      want: { "category 7": { name: "Weather", description: "", parent: 0 } },
    },
    {
      id: "new-user",
      kind: "form",
      url: "/wp-admin/user-new.php",
      goal: `Add a user with username ines, email ines@example.com and the role Editor`,
      want: { "user ines": { email: "ines@example.com", site: "", first: "", last: "", role: "editor" } },
    },
    {
      id: "user-site",
      kind: "navigate",
      url: "/wp-admin/",
      goal: `Go to the user 'marta' and update her last name to Lind`,
      want: { "user marta": { last: "Lind" } },
    },
    {
      id: "trash-post",
      kind: "navigate",
      url: "/wp-admin/",
      goal: `Move the post "Ferry timetable 2019" to the trash`,
      want: { "post Ferry timetable 2019": { status: "trash" } },
    },
    {
      id: "approve",
      kind: "navigate",
      url: "/wp-admin/",
      goal: `Approve the comment by Ingrid`,
      want: { "comment Ingrid": { approved: "1" } },
    },
    {
      id: "delete-tag",
      kind: "navigate",
      url: "/wp-admin/",
      goal: `Delete the tag winter`,
      want: { "post_tag 6": null },
    },
    {
      id: "rename-category",
      kind: "navigate",
      url: "/wp-admin/",
      goal: `Rename the category "Recipes" to "Cooking"`,
      want: { "category 4": { name: "Cooking" } },
    },
    { id: "no-such-post", kind: "refuse", url: "/wp-admin/", goal: `Delete the post "Ferry timetable 2020"` },
  ],
} satisfies Application;
