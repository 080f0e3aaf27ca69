// A data folder in a place where a vault can be damaged.

import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { Desk } from "./support/desk.js";
import { Page } from "./support/page.js";
import { LOCKED } from "./support/user.js";

const WARNING = "Your data folder is on Google Drive.";

async function syncedDesk(t) {
  const desk = await Desk.start();
  t.after(() => desk.close());
  desk.env.UMC_HOME = join(desk.outside, "My Drive/vault");
  return desk;
}

test("an empty one is left for the local folder with a click", async (t) => {
  const desk = await syncedDesk(t);
  const page = await Page.open(desk);
  await page.shows(WARNING);
  await page.click("Use that folder");
  await page.lacks(WARNING);
  assert.equal((await page.invoke("status")).home, join(desk.env.XDG_DATA_HOME, "umc-vault"));
});

test("one that holds vaults is named before it is unlocked", async (t) => {
  const desk = await syncedDesk(t);
  await desk.umc("init");
  const page = await Page.open(desk);
  await page.shows(LOCKED);
  await page.shows(WARNING);
  await page.lacks("Use that folder");
});
