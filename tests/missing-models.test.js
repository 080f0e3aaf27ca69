// An install from source, which has no models for search and scans.

import assert from "node:assert/strict";
import test from "node:test";
import { required, step } from "./support/basics.js";
import { User } from "./support/user.js";

const WARNING = "search compares only words, not meanings; scans can't be read";

test("an install without the small models", async (t) => {
  const user = await User.settled(t, { audit: ["Pemberly Looms", "Audit"] }, { models: false });
  const { page, desk } = user;

  await step(t, "it says what is lost, and downloads nothing without a yes", async () => {
    await page.shows(WARNING);
    await page.click("Download…");
    const asked = await desk.answer("Download these models?", "Cancel");
    assert.match(asked, /134 MB, licence MIT\) comes from huggingface\.co.*files\.pythonhosted\.org/);
    await page.click("Not now");
    await page.lacks(WARNING);
  });

  await step(t, "the settings keep the offer, and a folder without the models is refused", async () => {
    await desk.umc("note", "add", "audit", "Henrik never eats meat or fish.", "--yes");
    await page.click("Settings");
    await page.click("Model");
    await page.click("From a folder…");
    await desk.pick(desk.outside, "Select Folder");
    await page.shows("no sound copy of e5-small-v2-Q8_0.gguf", "[role=alert]");
  });

  await step(t, "from a folder that has them, search goes by meaning with no restart", async () => {
    await page.click("From a folder…");
    await desk.pick(required("UMC_MODELS"), "Select Folder");
    await page.shows("are installed");
    await page.lacks(WARNING);
    await user.switchTo("Pemberly Looms");
    await user.key("ctrl+3");
    await page.fill("Search memory", "Who needs a vegetarian menu?");
    await page.shows("Henrik never eats");
    await page.lacks("not by meaning");
  });
});
