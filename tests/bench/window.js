// The window's goals: launch, idle memory, switching, long replies and paging.
// Launch and memory are those of the shipped build. The rest is timed inside the page of the automation build.

import { readFile } from "node:fs/promises";
import { setTimeout as pause } from "node:timers/promises";
import { output, required } from "../support/basics.js";
import { Desk } from "../support/desk.js";
import { keep, plan, report, unlocked } from "./plan.js";

/** For background work to end before a figure is taken. */
const SETTLE_MS = 1500;

/** The proportional set size of a program and all that it started, in MB. */
async function memory(child) {
  const pids = (await output("pgrep", ["--session", String(child.pid)])).split("\n");
  const rollups = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/smaps_rollup`, "utf8")));
  return rollups.reduce((sum, text) => sum + Number(/^Pss: +(\d+)/m.exec(text)[1]), 0) / 1024;
}

/** A program is ready when its field takes the focus, which costs nothing to watch for. */
async function launch(desk, program, name) {
  const [started, moves] = [performance.now(), desk.reader.moves];
  const child = desk.spawn([required(program)], { UMC_HOME: plan.busy.home });
  while (desk.reader.moves === moves || (await desk.reader.focused()) !== "Passphrase") {
    if (performance.now() - started > 60_000) throw new Error(`${program} never showed its field`);
    await pause(5);
  }
  keep(name, performance.now() - started);
  await pause(SETTLE_MS);
  return child;
}

async function launches(desk) {
  for (let run = 0; run < plan.runs; run++) {
    const empty = await launch(desk, "UMC_EMPTY_WINDOW", "emptyLaunch");
    keep("emptyMemory", await memory(empty));
    await desk.end(empty);
    const app = await launch(desk, "UMC_DESKTOP", "launch");
    keep("locked", await memory(app));
    await desk.type(`${plan.passphrase}\n`);
    await pause(2 * SETTLE_MS);
    keep("unlocked", await memory(app));
    if ((await desk.reader.focused()) === "Passphrase") throw new Error("the app didn't unlock");
    await desk.end(app);
  }
}

/** Runs in the page: presses a button, and gives the time until `count` matches of `ready` are painted. */
async function press(button, ready, count = 1) {
  const isNamed = (it) => it.textContent.trim() === button;
  const target = [...document.querySelectorAll("button")].findLast(isNamed);
  const started = performance.now();
  let patience;
  await new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      if (document.querySelectorAll(ready).length < count) return;
      observer.disconnect();
      // A task that is queued during a frame runs once the frame is drawn.
      requestAnimationFrame(() => setTimeout(resolve));
    });
    patience = setTimeout(() => {
      observer.disconnect();
      reject(new Error(`“${button}” led to ${document.querySelectorAll(ready).length} of ${count} ${ready}`));
    }, 20_000);
    observer.observe(document.body, { subtree: true, childList: true });
    target.click();
  });
  clearTimeout(patience);
  return performance.now() - started;
}

async function switchTo(page, session) {
  if ((await page.text("nav [aria-current]")) === session) return;
  await pause(SETTLE_MS / 3);
  return page.run(press, session, `body:has([title='${session}'][aria-current]) [aria-label='Live memory']`);
}

async function switches(page, { sessions }, name) {
  const order = (await page.text("nav [aria-current]")) === sessions[0] ? sessions.toReversed() : sessions;
  for (let run = 0; run <= plan.runs; run++) {
    for (const session of order) keep(name, await switchTo(page, session));
  }
}

async function paging(page) {
  await switchTo(page, plan.busy.sessions[0]);
  await page.click("Record");
  await page.shows("The record is intact.");
  for (let number = 2; number <= 21; number++) {
    const shown = await page.run(() => document.querySelectorAll(".list li").length);
    const time = await page.run(press, "Show more", ".list li", shown + 1);
    keep(number <= 4 ? "earlyPage" : number >= 19 ? "latePage" : "otherPage", time);
  }
}

async function useModel(page, choice) {
  await page.invoke("use_model", { assistant: { mode: "model", choice }, key: null, job: 1 });
  await page.reload();
  await page.shows("Where things stand");
}

async function longReplies(page) {
  await useModel(page, { kind: "server", api: "openai", url: plan.server, model: "scripted" });
  for (const name of ["reply", "longReply"]) {
    for (const session of plan.talks) {
      await switchTo(page, session);
      await page.fill("Message", "Go on.");
      const turns = (await page.texts("article.turn")).length;
      keep(name, await page.run(press, "Send", "article.turn", turns + 1));
    }
  }
}

const desk = await Desk.start();
try {
  await launches(desk);
  const bare = await unlocked(desk, plan.bare.home);
  await switches(bare, plan.bare, "bareSwitch");
  await desk.end(bare.driver);
  const page = await unlocked(desk, plan.busy.home);
  await switches(page, plan.busy, "busySwitch");
  await paging(page);
  await longReplies(page);
  report();
} finally {
  await desk.close();
}
