// Takes the manual's pictures in the real window, with invented clients and a scripted model.
// Run it as a test is run: `node pictures.js`.

import { join } from "node:path";
import test from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { output } from "./support/basics.js";
import { MAIN } from "./support/desk.js";
import { found } from "./support/server.js";
import { User } from "./support/user.js";

const FOLDER = fileURLToPath(new URL("../docs/images", import.meta.url));
const [WIDTH, HEIGHT] = [1280, 800];
const DAY = 86_400_000;

const inDays = (days) =>
  new Date(Date.now() + days * DAY).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

const ENGAGEMENTS = {
  estate: ["Inês Carvalho", "Estate plan"],
  partners: ["Marlow & Finch Architects", "Partnership agreement"],
  handbook: ["Harbourlight Hotels", "Staff handbook"],
  quay: ["Harbourlight Hotels", "Quay House purchase"],
};
const SURVEY = `Survey of Quay House

1. The roof
The slates are sound, and the gutters were renewed three years ago. No work is needed in the next ten years.

2. The sea wall
The sea wall is cracked along its northern half, and needs repair within two years. We estimate the cost at £85,000.`;
const contract = (price, days, more) =>
  [
    "The Seller sells Quay House, with its fixtures and its mooring rights, to the Buyer.",
    `The price is ${price}, of which one tenth is paid as a deposit on exchange.`,
    `Completion takes place ${days} working days after exchange, at the Seller's solicitors.`,
    ...more,
    "This contract is governed by the law of England and Wales.",
  ]
    .map((clause, index) => `${index + 1}. ${clause}`)
    .join("\n\n");

async function fillVault({ desk }) {
  const note = async (id, text, ...more) => (await desk.umc("note", "add", id, text, ...more)).id;
  const anchor = (text, ...more) => note("quay", text, "--anchor", ...more);
  const price = await anchor("The price must not exceed £2,400,000.", "--reason", "The board's ceiling");
  await anchor(`Exchange of contracts is due on ${inDays(20)}.`);
  await anchor("The sale must include the mooring rights.");
  const raised = ["--replaces", String(price), "--reason", "Agreed after the viewing"];
  await anchor("The price must not exceed £2,550,000, fixtures included.", ...raised);
  await note("estate", `The will is to be signed on ${inDays(5)}.`);
  await note("partners", `The partners vote on the draft on ${inDays(12)}.`);
  await desk.umc("task", "add", "handbook", "Send the chapter on leave", "--due", inDays(-1));
  await desk.umc("task", "add", "quay", "Order the searches", "--due", inDays(0));
  await desk.umc("backup", join(desk.outside, "backup"));
}

/** Gives the document's id. */
const add = async (desk, name, text) =>
  (await desk.umc("doc", "add", "quay", await desk.file(name, text)))[0].id;

test("the manual's pictures", async (t) => {
  const user = await User.settled(t, ENGAGEMENTS, { size: "1400x900" });
  const { page, desk, server } = user;
  const main = await desk.window(MAIN);

  /** Takes the window, or the part of it that a selector finds. */
  async function take(name, selector) {
    const path = join(FOLDER, `${name}.png`);
    await desk.xdotool("mousemove", "120", "450");
    await pause(700);
    await desk.screenshot(path, main);
    const box =
      selector &&
      (await page.run((it) => document.querySelector(it).getBoundingClientRect().toJSON(), selector));
    const crop = box ? ["-crop", `${box.width}x${box.height}+${box.x}+${box.y}`] : [];
    await output("convert", [
      path,
      ...crop,
      "+repage",
      "-strip",
      "+dither",
      "-colors",
      "255",
      `png8:${path}`,
    ]);
  }

  async function see(name, words, ...buttons) {
    for (const button of buttons) await page.click(button);
    await page.shows(words);
    await take(name);
  }

  await fillVault(user);
  const survey = await add(desk, "Survey.txt", SURVEY);
  await page.reload();
  await desk.xdotool("windowmove", main, "0", "0", "windowsize", main, `${WIDTH}`, `${HEIGHT}`);
  await see("agenda", "Overdue", "Deadlines");

  await page.click("Quay House purchase*");
  await user.say("Draft a note to the board about the price.", "Dear board, the price is agreed.");
  await user.startConversation();
  const facts = [`Exchange of contracts is due on ${inDays(27)}.`, "The lender is Tidewater Bank."];
  server.findings.push(found(...facts));
  await user.say(
    `What does the survey say about the sea wall? ${facts.join(" ")}`,
    `It needs repair within two years, at about **£85,000** [D${survey} #2].`,
  );
  await take("changed", "li.proposal");
  await page.click("Remember *");
  await desk.dialog("Remember these?");
  await desk.xdotool("getactivewindow", "windowmove", "852", "380");
  await take("conversation");
  await desk.answer("Remember these?", "Save all");
  await see("conversations", "1 turn", "Conversations:*");
  await user.key("Escape");

  await see("record", "The record is intact", "Record");
  const wall = "The Seller repairs the sea wall before completion, at its own cost.";
  await add(desk, "Contract, draft 1.txt", contract("£2,400,000", "twenty", []));
  await add(desk, "Contract, draft 2.txt", contract("£2,550,000", "ten", [wall]));
  await see("drafts", "working days", "Documents", "Compare");
  await see("models", "Notes only", "Settings", "Model");
  await page.run(() => void (document.documentElement.dataset.theme = "dark"));
  await see("anchors", "Version 2", "Quay House purchase*", "Anchors");
});
