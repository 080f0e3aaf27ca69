// The built-in engine in the window, with a real model.

import assert from "node:assert/strict";
import { truncate } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import { CHAT_MODEL, output, required, step, until } from "./support/basics.js";
import { Desk } from "./support/desk.js";
import { inMemory } from "./support/memory.js";
import { BAND, LIVE_MEMORY, User } from "./support/user.js";

const RULE = "The budget must never exceed 48,000 euros.";

test("a model that is only good for a try is offered last, whatever its name", async (t) => {
  const desk = await Desk.start();
  t.after(() => desk.close());
  desk.env.UMC_MODELS = desk.outside;
  await desk.file("a-tiny.gguf", "");
  await truncate(await desk.file("z-usable.gguf", ""), 1e9);
  await desk.umc("init");
  const { files } = await desk.umc("model", "list");
  assert.deepEqual(
    files.map(({ name }) => name),
    ["z-usable", "a-tiny"],
  );
});

test("the built-in engine", async (t) => {
  const user = await User.settled(t, { audit: ["Pemberly Looms", "Audit"], tender: ["Okonkwo Ferries", "Tender"] });
  const { page, desk } = user;

  await step(t, "a file that isn't a GGUF gets a message, and the model stays as it was", async () => {
    await page.click("Settings");
    await page.click("Model");
    await page.click("A model file");
    await page.click("Choose a file…");
    await desk.pick(await desk.file("holiday.gguf", "These are not weights.\n".repeat(100)));
    await page.shows("isn't a model in the GGUF format", "[role=alert]");
    assert.equal((await page.invoke("model")).name, "scripted");
  });

  await step(t, "a real model answers, and a suggestion is saved through the dialog", async () => {
    await page.click("Choose a file…");
    await desk.pick(join(required("UMC_MODELS"), CHAT_MODEL));
    await page.shows("Your choice is now in use");
    await user.switchTo("Okonkwo Ferries");
    await page.shows("On this computer", BAND);
    await user.say(`${RULE} Please answer in one short sentence.`);
    assert.match(await page.text(".turn .markdown"), /\p{L}{2}/u);
    assert.deepEqual(await user.memory("tender"), []);
    assert.ok((await user.remember()).includes(RULE));
    await page.shows(RULE, LIVE_MEMORY);
    assert.deepEqual(await user.memory("tender"), [RULE]);
    assert.deepEqual(user.server.prompts, []);
  });

  await step(t, "the threads can be set, and left to the app again", async () => {
    await page.click("Settings");
    await page.click("Model");
    await page.fill("Threads", "1");
    await page.click("Set threads");
    await page.shows("It runs on 1 thread.");
    await until("the setting", async () => !(await page.invoke("engine")).automatic);
    await page.fill("Threads", "");
    await page.click("Set threads");
    await until("the default", async () => (await page.invoke("engine")).automatic);
    await user.switchTo("Okonkwo Ferries");
  });

  await step(t, "a reply can be stopped, and keeps its prose", async () => {
    await page.fill("Message", "Write a very long story about a lighthouse keeper, in twenty chapters.");
    // Pressed from inside the page, at the first words: a fast computer would finish before the driver could.
    await page.run(() => {
      new MutationObserver(() => {
        const buttons = [...document.querySelectorAll("button")];
        const prose = document
          .querySelector("[aria-label='Reply in progress'] .markdown")
          ?.textContent.trim();
        if (prose) buttons.find((button) => button.textContent.trim() === "Stop")?.click();
      }).observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    await page.click("Send");
    await page.shows("Stopped");
    const { turns } = await page.invoke("chat", { session: "tender" });
    assert.ok(turns.at(-1).stopped && turns.at(-1).prose);
    await until("the way to ask again", async () => (await page.text()).includes("Retry"));
  });

  await step(t, "after a switch, no worker that heard the first client is left", async () => {
    const workers = ["--parent", page.pid, "--full", "--", "--worker="];
    const running = async () => (await output("pgrep", workers.map(String))).split("\n");
    const before = await running();
    assert.equal(before.length, 2);
    await user.switchTo("Pemberly Looms");
    await user.say("Say hello.");
    await until("the old workers to end", async () => !(await running()).some((pid) => before.includes(pid)));
    assert.ok(await inMemory(workers, "You are the assistant of a professional"), "the search must find what is in use");
    for (const words of ["48,000", "lighthouse keeper, in", "Okonkwo"]) assert.ok(!(await inMemory(workers, words)), words);
  });
});
