// The build as it is shipped does the main job by keyboard alone, opens no internet socket, and leaves nothing
// readable on disk.
//
// UMC_DESKTOP and UMC_BIN can name the programs of an installed package or an unpacked portable build. Run as
// root with UMC_USER set, the app runs as that user in a network namespace that has no network.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import test from "node:test";
import { CHAT_MODEL, output, PASSPHRASE, required, step, until } from "./support/basics.js";
import { Desk, MAIN } from "./support/desk.js";
import { scan } from "./support/scan.js";

const CLIENT = "Zabriskie Glassworks";
const TITLE = "Furnace Lease";
const NOTE = "The vermilion kiln must never exceed 1,240 degrees.";
const DOCUMENT = "Thistledown schedule.txt";
const CLAUSE = "The tenant repaints the periwinkle chimney every third autumn.";
/** Parts of each of these. The session's id is made from the client and the title. */
const PRIVATE = ["Zabriskie", "Glassworks", "Furnace", "vermilion", "Thistledown", "periwinkle"];

test("the shipped build", async (t) => {
  const user = process.env.UMC_USER;
  const program = await realpath(required("UMC_DESKTOP"));
  const beside = (path) => join(dirname(program), path);
  const desk = await Desk.start({ user });
  t.after(() => desk.close());
  const outside = (name) => join(desk.outside, name);

  // A portable build keeps its data beside itself.
  const portable = existsSync(beside("data")) ? [beside("data")] : [];
  for (const folder of portable) {
    const before = await readdir(folder);
    assert.ok(!before.includes("keys"), `${folder} holds a vault already; unpack a fresh copy`);
    t.after(async () => {
      const made = (await readdir(folder)).filter((name) => !before.includes(name));
      for (const name of made) await rm(join(folder, name), { recursive: true });
    });
  }

  // A package has to find its own small models.
  await mkdir(outside("models"));
  desk.env.UMC_MODELS = outside("models");
  if (!existsSync(beside("models"))) {
    const folders = ["--from", required("UMC_MODELS"), "--to", outside("models")];
    await output(required("UMC_BIN"), ["model", "get", ...folders]);
  }
  await copyFile(join(required("UMC_MODELS"), CHAT_MODEL), outside(CHAT_MODEL));

  const traces = [];
  let app;
  async function launch() {
    traces.push(outside(`trace-${traces.length}`));
    const strace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket,connect,listen", "-o", traces.at(-1)];
    app = desk.spawn([...(user ? ["unshare", "-n"] : []), ...desk.asUser, ...strace, program]);
    await desk.window(MAIN);
  }
  async function quit() {
    await desk.window(MAIN);
    await desk.key("alt+F4");
    // strace ends only when every process that it follows has.
    await until("the app and its workers to end", () => app.exitCode !== null);
    assert.equal(app.exitCode, 0);
  }
  async function fill(name, text) {
    await desk.focusOn(name);
    await desk.type(text);
  }
  async function goTo(words) {
    await desk.window(MAIN);
    await desk.key("ctrl+k");
    await desk.shows("New engagement Ctrl N");
    await desk.type(`${words}\n`);
  }
  const scanDisk = () => scan([desk.home, desk.tmp, desk.run, ...portable], PRIVATE);

  await step(t, "first run, with a model from disk", async () => {
    await launch();
    await desk.shows("Welcome to UMC Vault");
    await desk.press("Get started");
    await fill("Passphrase", `${PASSPHRASE}\t${PASSPHRASE}\n`);
    const [key] = (await desk.shows("Keep your recovery key")).match(/AGE-SECRET-KEY-[\w-]+/);
    await desk.press("I have kept it");
    await fill("Last 6 characters", `${key.slice(-6)}\n`);
    await fill("Your name", "Tobias Nkemelu\n");
    await desk.shows("Keep conversations in the record");
    await fill("Client", `${CLIENT}\t${TITLE}\n`);
    await desk.shows("Choose a file…");
    await desk.press("Choose a file…");
    await desk.pick(outside(CHAT_MODEL));
    await desk.shows("On this computer");
  });

  await step(t, "chat and consent", async () => {
    await fill("Message", `${NOTE} Please answer in one short sentence.\n`);
    await desk.shows("1 proposal is waiting");
    await desk.key("ctrl+s");
    assert.ok((await desk.answer("Remember this?", "Save")).includes(NOTE));
    await desk.shows("Saved");
  });

  await step(t, "a document, through the system's picker", async () => {
    await desk.key("ctrl+4");
    await desk.shows("No documents yet");
    await desk.press("Add documents…");
    await desk.pick(await desk.file(DOCUMENT, CLAUSE));
    await desk.answer("Add to this engagement?", "Add");
    await desk.shows("1 document added");
  });

  await step(t, "while it is unlocked, nothing on disk is readable", async () => {
    assert.deepEqual((await scanDisk()).found, []);
  });

  await step(t, "after a restart, a search finds the note and the clause", async () => {
    await quit();
    await launch();
    await fill("Passphrase", `${PASSPHRASE}\n`);
    await desk.focusOn("Message");
    for (const [key, box, words, found] of [
      ["ctrl+3", "Search memory", "how hot may the kiln get", NOTE],
      ["ctrl+4", "Search inside documents", "who paints the chimney", CLAUSE],
    ]) {
      await desk.key(key);
      await desk.shows(box);
      await desk.tabTo(box);
      await desk.type(words);
      const results = await desk.shows("Results");
      assert.ok(results.slice(results.indexOf("Results")).includes(found), results);
      assert.doesNotMatch(results, /not by meaning/);
    }
  });

  await step(t, "export and verify", async () => {
    await desk.key("ctrl+5");
    await desk.shows("The record is intact.");
    await desk.press("Export…");
    await desk.shows("will leave");
    await desk.press("Export bundle…");
    await desk.pick(outside(`${CLIENT}.zip`), "Save File");
    await desk.answer("Export this record?", "Export");
    await desk.focusOn("Done");
    await desk.key("Return");
    await until(
      "the sheet to close",
      async () => !(await desk.reader.text()).includes("The bundle was saved"),
    );
    await goTo("Verify");
    await desk.shows("File to verify");
    await desk.press("Choose a file…");
    await desk.pick(outside(`${CLIENT}.zip`));
    await desk.shows("This bundle is intact");
    await quit();
    await output(required("UMC_BIN"), ["verify", outside(`${CLIENT}.zip`)]);
  });

  await step(t, "it opened no internet socket, and listened on nothing", async () => {
    for (const trace of traces) {
      const calls = await readFile(trace, "utf8");
      assert.match(calls, /socket\(AF_UNIX/);
      assert.deepEqual(calls.match(/.*AF_INET.*/g), null);
      assert.deepEqual(calls.match(/.*listen\(.*/g), null);
    }
  });

  await step(t, "no window's title held a client's words", () => {
    assert.ok(desk.titles.has("Remember this?") && desk.titles.has("Save File"));
    assert.doesNotMatch([...desk.titles].join(), new RegExp(PRIVATE.join("|"), "i"));
  });

  await step(t, "it left nothing readable on disk, where a scan does find what is planted", async () => {
    const { files, found } = await scanDisk();
    assert.ok(
      files.some((path) => path.endsWith("/keys")),
      "the vault wasn't among the files scanned",
    );
    assert.deepEqual(found, []);
    await writeFile(join(desk.tmp, "zabriskie"), Buffer.from(`${NOTE} ${CLAUSE}`, "utf16le"));
    assert.equal((await scanDisk()).found.length, 3);
  });
});
