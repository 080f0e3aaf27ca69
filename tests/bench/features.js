// Each long piece of work through the real window, pickers and dialogs: how long the user waits for it, and the
// longest time for which the page paints nothing meanwhile.

import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Desk, MAIN } from "../support/desk.js";
import { Page } from "../support/page.js";
import { keep, plan, report, unlocked } from "./plan.js";

const file = (name) => join(plan.folder, name);
const desk = await Desk.start();
let page;

/** Runs in the page: notes each frame's time, until words show or go, or a selector finds something. */
function watchFrames({ shows, lacks, finds }) {
  const holds = (words) => document.body.textContent.includes(words);
  const isReady = () => (shows && holds(shows)) || (lacks && !holds(lacks)) || (finds && document.querySelector(finds));
  if (isReady()) throw new Error("there is nothing to wait for");
  const watch = (window.watched = { frames: [], stopped: false, input: 0 });
  document.onclick = document.oninput = () => (watch.input = Date.now());
  watch.done = new Promise(function frame(resolve) {
    watch.frames.push(Date.now());
    if (watch.stopped || isReady()) resolve();
    else requestAnimationFrame(() => setTimeout(frame, 0, resolve));
  });
}

let lastKey = 0;
const pressKey = desk.key.bind(desk);
desk.key = (...keys) => ((lastKey = Date.now()), pressKey(...keys));

/** Times from the last click or key of `act` until the page is ready, or a native dialog is open. */
async function wait(act, { dialog, ...ready }) {
  await page.run(watchFrames, ready);
  await act();
  const began = Date.now();
  while (dialog && !(await desk.windows().catch(() => [])).includes(dialog)) {
    if (Date.now() - began > 120_000) throw new Error(`“${dialog}” never opened`);
    await pause(20);
  }
  const { frames, input } = await page.run(async (stop) => {
    window.watched.stopped = stop;
    await window.watched.done;
    return { frames: window.watched.frames, input: window.watched.input };
  }, dialog !== undefined);
  const from = Math.max(input, lastKey);
  const gaps = frames.map((time, at) => time - Math.max(frames[at - 1] ?? time, from));
  return { time: frames.at(-1) - from, gap: Math.max(...gaps) };
}

/** One piece of work, whose waits add up. */
async function work(name, ...steps) {
  // For the last piece of work to be painted.
  await pause(500);
  const waits = [];
  for (const [act, ready] of steps) waits.push(await wait(act, ready));
  const total = waits.reduce((sum, { time }) => sum + time, 0);
  keep(name, total);
  keep(`${name}, longest frame`, Math.max(...waits.map(({ gap }) => gap)));
}

const click = (name) => () => page.click(name);
const choose = (button, name, title) => () => page.click(button).then(() => desk.pick(file(name), title));
/** The wait for a dialog, and the wait after its yes. */
const confirmed = (act, dialog, yes, ready) => [
  [act, { dialog }],
  [() => desk.answer(dialog, yes), ready],
];

async function inSession() {
  await page.click(plan.session);
  await page.shows(plan.note);
  await work("Opening Anchors", [click("Anchors"), { shows: "2 versions" }]);
  await work("Comparing anchors", [click("Compare"), { shows: " added" }]);
  await work("Opening Memory", [click("Memory"), { shows: plan.note }]);
  await page.click("More about entry*", plan.note);
  const erase = click("Erase for good…");
  await work("Erasing a note", ...confirmed(erase, "Erase this for good?", "Erase for good", { lacks: plan.note }));
  await work("Searching", [() => page.fill("Search memory", plan.question), { finds: "[aria-label=Results] li" }]);
  await page.click("Documents");
  const add = choose("Add documents…", "report.txt");
  await work("Adding a document", ...confirmed(add, "Add to this engagement?", "Add", { shows: "document added" }));
  await work("Checking the record", [click("Record"), { shows: "The record is intact." }]);
  await work("Previewing an export", [click("Export…"), { shows: "will leave" }]);
  const save = choose("Export bundle…", "window.zip", "Save File");
  await work("Exporting", ...confirmed(save, "Export this record?", "Export", { shows: "The bundle was saved." }));
  await page.click("Done");
}

async function importing() {
  await page.click(plan.spare);
  await page.click("Memory");
  await work(
    "Importing, with its preview",
    [choose("Import…", "notes.jsonl"), { shows: "ready to import" }],
    ...confirmed(click("Import *"), "Import these notes?", "Import", { shows: "notes imported" }),
  );
  await page.click("Done");
}

async function withDrafts() {
  await page.click(plan.drafts);
  await page.click("Documents");
  await work("Comparing drafts", [click("Compare"), { finds: "table[aria-label=Comparison] ins" }]);
  await work("Opening the timeline", [click("Timeline"), { shows: "Add to Deadlines…" }]);
  await page.click("Files");
  await page.click("More about first.txt");
  await work("Finding the key facts", [click("Find the key facts"), { finds: "[aria-label=Amounts]" }]);
}

async function acrossSessions() {
  await desk.window(MAIN);
  await desk.key("ctrl+k");
  const find = () => page.fill("Go to a client, engagement or screen", "lease spring");
  await work("Searching all clients", [find, { finds: "[role=listbox] mark" }]);
  await desk.key("Escape");
  await work("Opening Deadlines", [click("Deadlines"), { finds: "main:not(:has(.session)) .list li" }]);
  await page.click("Settings");
  await page.click("All records");
  await work("Checking all vaults", [click("Check now"), { shows: "vaults intact" }]);
  await page.click("Backup");
  await work("Backing up", [choose("Back up now…", "window.umcbackup", "Save File"), { shows: "Backup saved." }]);
  await desk.end(page.driver);
  desk.env.UMC_HOME = file("restored-in-window");
  page = await Page.open(desk);
  await page.click("Restore a backup");
  await choose("Choose a file…", "window.umcbackup")();
  await page.fill("Passphrase", plan.passphrase);
  await work("Restoring", [click("Restore"), { shows: "engagements restored" }]);
}

try {
  page = await unlocked(desk, file("home"));
  await inSession();
  await importing();
  await withDrafts();
  await acrossSessions();
  report();
} finally {
  await desk.close();
}
