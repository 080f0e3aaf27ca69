// Somebody at the automation build, with a scripted model.

import { join } from "node:path";
import { PASSPHRASE, until } from "./basics.js";
import { Desk, MAIN } from "./desk.js";
import { Page } from "./page.js";
import { scriptedServer } from "./server.js";

export const BAND = "[aria-label='This engagement']";
export const LIVE_MEMORY = "[aria-label='Live memory']";
export const THREAD = "section[aria-label=Conversation]";
export const LOOKING = "Looking for things to remember";
export const LOCKED = "UMC Vault is locked";

export class User {
  /** Opens the app on an empty home. All of it ends with the test. */
  static async arrive(t, options) {
    const user = new User();
    user.desk = await Desk.start(options);
    t.after(() => user.desk.close());
    user.server = await scriptedServer();
    t.after(user.server.close);
    user.page = await Page.open(user.desk);
    return user;
  }

  /** The same, past the first run. `engagements` maps each id to its client and title; the last one shows. */
  static async settled(t, engagements, options) {
    const user = await User.arrive(t, options);
    const { page, server } = user;
    const recoveryKey = await page.invoke("make_recovery_key", { passphrase: PASSPHRASE });
    await page.invoke("create", { passphrase: PASSPHRASE, recoveryKey });
    for (const [id, [client, title]] of Object.entries(engagements)) {
      const rules = { keep_transcripts: true, allow_sensitive: false, retain_until: null };
      await page.invoke("new_session", { new: { id, client, title, ...rules } });
    }
    const choice = { kind: "server", api: "openai", url: `${server.origin}/v1`, model: "scripted" };
    await page.invoke("use_model", { assistant: { mode: "model", choice }, key: null, job: 1 });
    await page.reload();
    await page.shows("Where things stand");
    return user;
  }

  async restart() {
    await this.key("alt+F4");
    await this.#startAgain();
  }

  /** Kills the app, and starts it again. */
  async crash() {
    process.kill(this.page.pid, "SIGKILL");
    await this.#startAgain();
  }

  async #startAgain() {
    await until("the app to end", async () => !(await this.desk.windows().catch(() => [])).includes(MAIN));
    await this.desk.end(this.page.driver);
    this.page = await Page.open(this.desk);
  }

  /** Presses keys in the main window. */
  async key(...keys) {
    await this.desk.window(MAIN);
    await this.desk.key(...keys);
  }

  async lock() {
    await this.key("ctrl+l");
    await this.page.shows(LOCKED);
  }

  async unlock(passphrase = PASSPHRASE) {
    await this.page.shows(LOCKED);
    await this.page.fill("Passphrase", passphrase);
    await this.page.click("Unlock");
    if (passphrase === PASSPHRASE) await this.page.shows("Where things stand");
  }

  async switchTo(words) {
    await this.key("ctrl+k");
    await this.page.fill("Go to a client, engagement or screen", words);
    await this.page.shows(words, "[role=option][aria-selected=true]");
    await this.key("Return");
    await this.page.shows(words, BAND);
    await this.page.shows("Where things stand");
  }

  async startConversation() {
    await this.key("ctrl+t");
    await this.page.lacks("You said", THREAD);
  }

  /** Opens the conversation that holds some words, by keyboard. */
  async reopen(words) {
    await this.key("ctrl+o");
    await this.page.fill("Search conversations", words);
    await this.key("Return");
    await this.page.shows(words, THREAD);
  }

  /** Sends a message, and waits for its reply and proposals. Several replies are for a model that asks for context. */
  async say(message, ...replies) {
    await this.send(message, ...replies);
    await this.page.lacks(LOOKING);
  }

  /** The same, waiting only for the reply. */
  async send(message, ...replies) {
    const turns = async () => (await this.page.texts("article.turn")).length;
    const before = await turns();
    this.server.replies.push(...replies);
    await this.page.fill("Message", message);
    await this.page.click("Send");
    await until("the reply", async () => (await turns()) > before);
  }

  /** Asks for the dialog about the ticked proposals, answers it, and gives its words. */
  async remember(title = "Remember this?", button = "Save") {
    await this.page.click("Remember *");
    return this.desk.answer(title, button);
  }

  async addDocument(name, content) {
    const path = await this.desk.file(name, content);
    await this.page.click("Documents");
    await this.page.click("Add documents…");
    await this.desk.pick(path);
    await this.desk.answer("Add to this engagement?", "Add");
    await this.page.shows("1 document added");
  }

  /** Exports the engagement that shows, and gives the bundle's path. */
  async export(name) {
    const path = join(this.desk.outside, name);
    await this.page.click("Record");
    await this.page.click("Export…");
    await this.page.shows("will leave");
    await this.page.click("Export bundle…");
    await this.desk.pick(path, "Save File");
    await this.desk.answer("Export this record?", "Export");
    await this.page.shows("The bundle was saved.");
    await this.page.click("Done");
    return path;
  }

  /** The texts of current memory, as the shell has them. */
  async memory(session) {
    const notes = await this.page.invoke("notes", {
      session,
      query: { scope: null, before: null, limit: null },
    });
    return notes.map(({ text }) => text).sort();
  }
}
