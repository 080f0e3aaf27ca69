// Every link in the manual leads to a file that exists, and to a heading that it has.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import test from "node:test";

const ROOT = new URL("../", import.meta.url);
const inFolder = (folder) => readdirSync(new URL(folder, ROOT)).map((name) => new URL(folder + name, ROOT));
const PAGES = ["./", "docs/"].flatMap(inFolder).filter(({ pathname }) => pathname.endsWith(".md"));

const prose = (page) => readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");

function headings(page) {
  const titles = [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, title]) => title.toLowerCase());
  return titles.map((title) => `#${title.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-")}`);
}

const links = PAGES.flatMap((page) => {
  const found = [
    ...prose(page)
      .replace(/`.*?`/g, "")
      .matchAll(/\]\(([^)\s]+)\)/g),
  ];
  return found.map(([, link]) => ({ page, target: new URL(link, page) }));
}).filter(({ target }) => target.protocol === "file:");

test("no link is dead", () => {
  const leads = (target) => existsSync(target) && (!target.hash || headings(target).includes(target.hash));
  const dead = links.filter(({ target }) => !leads(target));
  assert.deepEqual(
    dead.map(({ page, target }) => `${page} → ${target}`),
    [],
  );
});

test("every page and picture is linked to", () => {
  const linked = new Set(links.map(({ target }) => target.pathname));
  const files = ["docs/", "docs/images/"].flatMap(inFolder).map(({ pathname }) => pathname);
  assert.deepEqual(
    files.filter((file) => /\.\w+$/.test(file) && !linked.has(file)),
    [],
  );
});
