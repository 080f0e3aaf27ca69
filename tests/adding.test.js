// Adding what clients really send: a message with attachments, a protected PDF, and scans.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { PASSPHRASE, step, until } from "./support/basics.js";
import { LOCKED, User } from "./support/user.js";

const ADD = "Add to this engagement?";
const fixture = (name) =>
  readFile(new URL(`../src-tauri/crates/documents/tests/fixtures/${name}`, import.meta.url));
const attached = (name, text) =>
  `--cut\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\n\n${text}\n`;
const MESSAGE =
  "From: agent@example.org\nSubject: Terms\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=cut\n\n" +
  "--cut\nContent-Type: text/plain\n\nBoth papers are enclosed.\n" +
  attached("terms.txt", "Disputes go to a mediator in Tromsø.") +
  attached("plan.pdf", "%PDF-1.7 torn") +
  "--cut--\n";

test("adding documents", async (t) => {
  const user = await User.settled(t, { store: ["Wexcombe Bakeries", "Storage"] });
  const { page, desk } = user;

  async function bring(name, content) {
    const path = await desk.file(name, content);
    await page.click("Documents");
    await page.click("Add documents…");
    await desk.pick(path);
  }

  await step(t, "an attachment is a document, and one that can't be read is named to all", async () => {
    await bring("mail.eml", MESSAGE);
    assert.match(await desk.answer(ADD, "Add"), /mail\.eml.*plan\.pdf.*terms\.txt/);
    await page.shows("attached to mail.eml");
    await page.shows("“plan.pdf” isn't among the documents", "[aria-label=Documents]");
    await page.click("Conversation");
    await user.say("Where do disputes go?", "To Tromsø.");
    assert.match(user.server.prompts.at(-1), /mediator in Tromsø/);
  });

  await step(t, "an export says which message leaves with an unread attachment", async () => {
    await page.click("Record");
    await page.click("Export…");
    await page.click("Include documents");
    await page.shows("Attachments that were never read or checked leave inside entry", "dialog");
    await page.click("Close");
  });

  await step(t, "a folder is added with one dialog, and its table is drawn", async () => {
    await mkdir(join(desk.outside, "papers"));
    await desk.file("papers/fees.csv", "Item,Fee\nSurvey,950\nSearches,80\n");
    await desk.file("papers/letter.txt", "The keys are with the porter.");
    await page.click("Documents");
    await page.click("Add a folder…");
    await desk.pick(join(desk.outside, "papers"), "Select Folder");
    assert.match(await desk.answer(ADD, "Add"), /fees\.csv.*letter\.txt/);
    await page.shows("2 documents added");
    await page.click("fees.csv");
    await page.shows("Searches", "dialog table");
    assert.deepEqual(await page.texts("dialog th"), ["Item", "Fee"]);
    await page.click("Close");
  });

  await step(t, "a protected PDF asks for its password, again after a wrong one", async () => {
    await bring("locked.pdf", await fixture("locked.pdf"));
    await page.fill("The PDF’s password", "shut sesame");
    await page.click("Open and add…");
    await page.shows("isn't the PDF's password");
    await page.fill("The PDF’s password", "open sesame");
    await page.click("Open and add…");
    await desk.answer(ADD, "Add");
    await page.shows("1 document added");
  });

  await step(t, "Cancel stops the recognition of a long scan at once, and stores nothing", async () => {
    const sheet = execFileSync("pdftoppm", ["-mono", "-l", "1"], { input: await fixture("agreement.pdf") });
    const scan = execFileSync("convert", ["-", "-duplicate", "49", "-compress", "group4", "tif:-"], {
      input: sheet,
      maxBuffer: Infinity,
    });
    const before = await page.invoke("documents", { session: "store" });
    await bring("long.tif", scan);
    const percent = () => Number(document.querySelector("[role=progressbar]")?.getAttribute("aria-valuenow"));
    await until("a page to be recognised", async () => (await page.run(percent)) > 0);
    const asked = performance.now();
    await page.click("Cancel");
    await page.lacks("Adding documents");
    const took = performance.now() - asked;
    assert.ok(took < 5000, `it took ${took} ms`);
    assert.ok(!(await desk.windows()).includes(ADD));
    assert.deepEqual(await page.invoke("documents", { session: "store" }), before);
    assert.deepEqual(await page.invoke("interrupted_files", { session: "store" }), []);
  });

  await step(t, "a scan that a lock cuts short is taken up after the unlock", async () => {
    await bring("fax.tif", await fixture("fax.tif"));
    await desk.dialog(ADD);
    await page.run(() => void window.__TAURI_INTERNALS__.invoke("lock"));
    await until("the dialog to close", async () => !(await desk.windows()).includes(ADD));
    await page.shows(LOCKED);
    await page.fill("Passphrase", PASSPHRASE);
    await page.click("Unlock");
    assert.match(await desk.answer(ADD, "Add"), /fax\.tif.*recognised from a picture/);
    await page.shows("1 document added");
    await user.lock();
    await user.unlock();
    assert.deepEqual(await page.invoke("interrupted_files", { session: "store" }), []);
  });
});
