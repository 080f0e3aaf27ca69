// A backup made in the window brings everything back, here or on another computer, and shows nothing on disk.

import assert from "node:assert/strict";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { PASSPHRASE, step } from "./support/basics.js";
import { scan } from "./support/scan.js";
import { BAND, LIVE_MEMORY, User } from "./support/user.js";

const NOTE = "The ultramarine sluice is opened at dawn.";
const LATER = "The waterwheel is tarred in spring.";
const NEW_PASSPHRASE = "walnut compass meadow ink";
const PRIVATE = ["Tarrowgate", "millrace", "ultramarine", "waterwheel", "walnut", "heron"];

test("backing up and restoring", async (t) => {
  const user = await User.arrive(t);
  const { desk } = user;
  const recoveryKey = await user.page.invoke("make_recovery_key", { passphrase: PASSPHRASE });
  await user.page.invoke("create", { passphrase: PASSPHRASE, recoveryKey });
  await desk.umc("session", "new", "millrace", "--client", "Tarrowgate Mills");
  await desk.umc("note", "add", "millrace", NOTE);
  await user.page.reload();

  const folder = join(desk.outside, "backups");
  const byHand = join(folder, "By hand.umcbackup");
  let daily;
  async function choose(button, backup) {
    await user.page.click(button);
    await user.page.click("Choose a file…");
    await desk.pick(backup);
  }

  await step(t, "a daily backup and one by hand end the reminder", async () => {
    const { page } = user;
    await mkdir(folder);
    await page.click("No backup yet");
    await page.click("Back up every day");
    await desk.pick(folder, "Select Folder");
    await page.shows(`To ${folder}`);
    await page.lacks("No backup yet");
    daily = join(folder, ...(await readdir(folder)));
    await page.click("Back up now…");
    await desk.pick(byHand, "Save File");
    await page.shows("Backup saved.");
  });

  await step(t, "a backup keeps its passphrase, and replaces newer work only after a yes", async () => {
    const { page } = user;
    await desk.umc("note", "add", "millrace", LATER);
    await page.click("Security");
    await page.click("Change passphrase…");
    await page.fill("Current passphrase", PASSPHRASE);
    await page.fill("New passphrase", NEW_PASSPHRASE);
    await page.fill("Repeat the passphrase", NEW_PASSPHRASE);
    await page.click("Change passphrase");
    await page.shows("Your passphrase was changed.");
    await page.click("Backup");
    for (const [answer, report, memory] of [
      ["Cancel", "Nothing was restored.", [NOTE, LATER]],
      ["Replace", "1 engagement restored.", [NOTE]],
    ]) {
      await choose("Restore a backup…", byHand);
      await page.fill("Passphrase", PASSPHRASE);
      await page.click("Restore");
      await desk.answer("Replace this engagement from the backup?", answer);
      assert.match(await page.shows(report, "dialog"), /Tarrowgate Mills/);
      await page.click("Continue");
      assert.deepEqual(await user.memory("millrace"), memory);
    }
  });

  await step(t, "on another computer, the recovery key restores it under a new passphrase", async () => {
    desk.env.UMC_HOME = join(desk.home, "another");
    await user.restart();
    const { page } = user;
    await choose("Restore a backup", daily);
    await page.click("I have the recovery key");
    await page.fill("Recovery key", recoveryKey);
    await page.fill("New passphrase", NEW_PASSPHRASE);
    await page.fill("Repeat the passphrase", NEW_PASSPHRASE);
    await page.click("Restore");
    await page.click("Continue");
    await page.shows("Tarrowgate Mills", BAND);
    await user.lock();
    await user.unlock(NEW_PASSPHRASE);
    await page.shows(NOTE, LIVE_MEMORY);
  });

  await step(t, "neither home and neither backup holds anything readable", async () => {
    const { files, found } = await scan([desk.home, desk.tmp, desk.run, folder], [...PRIVATE, recoveryKey]);
    for (const file of [daily, byHand, join(desk.env.UMC_HOME, "keys")])
      assert.ok(files.includes(file), file);
    assert.deepEqual(found, []);
  });
});
