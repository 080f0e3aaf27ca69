// Tokens a second of the built-in engine, as they show in the window.

import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { output, required } from "../support/basics.js";
import { Desk } from "../support/desk.js";
import { keep, plan, report, unlocked } from "./plan.js";

/** For the model to load before the message is sent. */
const LOADING_MS = 4000;

/** Runs in the page: sends the message, and gives the words on the screen at the first and the last change. */
function watchReply(characters) {
  const button = (name) => [...document.querySelectorAll("button")].find((it) => it.textContent.trim() === name);
  const seen = [];
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      const text = document.querySelector("[aria-label='Reply in progress'] .markdown")?.textContent;
      if (text && text !== seen.at(-1)?.text) seen.push({ text, time: performance.now() });
      if (text?.length > characters) button("Stop")?.click();
      if (!document.querySelector("article.turn")) return;
      observer.disconnect();
      resolve([seen[0], seen.at(-1)]);
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    button("Send").click();
  });
}

async function tokensIn(text) {
  const options = ["-m", required("UMC_LAPTOP_MODEL"), "--ids", "--log-disable", "--no-bos", "-p", text];
  return JSON.parse(await output(join(required("UMC_LLAMA"), "llama-tokenize"), options)).length;
}

const desk = await Desk.start();
try {
  const page = await unlocked(desk, plan.home);
  for (const session of plan.sessions) {
    await page.click(session);
    await pause(LOADING_MS);
    await page.fill("Message", plan.message);
    const [first, last] = await page.run(watchReply, plan.tokens * 4.5);
    keep("tokens", ((await tokensIn(last.text)) - (await tokensIn(first.text))) / ((last.time - first.time) / 1000));
  }
  report();
} finally {
  await desk.close();
}
