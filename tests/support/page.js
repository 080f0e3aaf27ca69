// The page of the automation build, through WebKitWebDriver. Controls are found by the names that users see.

import { once } from "node:events";
import { createServer } from "node:net";
import { required, until } from "./basics.js";
import { MAIN } from "./desk.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs in the page: the last usable control of that name, in the top sheet if there is one. */
function findControl(selector, name, near) {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const words = (element) => element?.innerText?.replace(/\s+/g, " ").trim();
  const names = (it) => [it.ariaLabel, words(it), words(it.labels?.[0]), words(it.querySelector("strong"))];
  const fits = (it) => (name.endsWith("*") ? it?.startsWith(name.slice(0, -1)) : it === name);
  const isNear = (it) => !near || it.closest("li, article, [role=group]")?.textContent.includes(near);
  return [...scope.querySelectorAll(selector)].findLast(
    (it) => !it.matches(":disabled") && names(it).some(fits) && isNear(it),
  );
}

export class Page {
  #url;

  static async open(desk) {
    const [page, port] = [new Page(), await freePort()];
    page.driver = desk.spawn(["WebKitWebDriver", `--port=${port}`], { TAURI_WEBVIEW_AUTOMATION: "true" });
    page.#url = `http://127.0.0.1:${port}`;
    await until("WebKitWebDriver", () => page.#send("GET", "/status"));
    const options = { "webkitgtk:browserOptions": { binary: required("UMC_DESKTOP_AUTOMATION"), args: [] } };
    const { sessionId } = await page.#send("POST", "/session", { capabilities: { alwaysMatch: options } });
    page.#url += `/session/${sessionId}`;
    await page.#send("POST", "/timeouts", { script: 240_000 });
    page.pid = Number(await desk.xdotool("getwindowpid", await desk.window(MAIN)));
    await until("the first screen", () => page.text("h1"));
    return page;
  }

  async #send(method, path, body) {
    const response = await fetch(this.#url + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }

  /** Runs a function in the page, and gives what it resolves to. */
  run(work, ...args) {
    return this.#send("POST", "/execute/sync", { script: `return (${work})(...arguments)`, args });
  }

  /** Calls a command as the page would. */
  async invoke(command, args = {}) {
    const call = (command, args) =>
      window.__TAURI_INTERNALS__.invoke(command, args).then(
        (value) => ({ value }),
        (failure) => ({ failure }),
      );
    const { value, failure } = await this.run(call, command, args);
    if (failure) throw new Error(`${command}: ${JSON.stringify(failure)}`);
    return value;
  }

  reload() {
    return this.#send("POST", "/refresh", {});
  }

  text(selector = "body") {
    return this.run(
      (selector) => document.querySelector(selector)?.innerText.replace(/\s+/g, " ") ?? "",
      selector,
    );
  }

  /** The text of each match. */
  texts(selector) {
    return this.run(
      (it) => [...document.querySelectorAll(it)].map((one) => one.textContent.trim()),
      selector,
    );
  }

  /** All that the page holds, shown or not. */
  source() {
    const typed = () => [...document.querySelectorAll("input, textarea")].map((field) => field.value);
    return this.run(`() => [document.documentElement.outerHTML, ...(${typed})()].join()`);
  }

  /** Waits for some words, and gives the text that holds them. */
  shows(words, selector) {
    return until(`“${words}” in the page`, async () => {
      const text = await this.text(selector);
      if (!text.includes(words)) throw new Error(`it reads: ${text}`);
      return text;
    });
  }

  lacks(words, selector) {
    return until(`“${words}” to go`, async () => !(await this.text(selector)).includes(words));
  }

  #using(selector, name, near, act) {
    return until(`the control “${name}”`, async () => {
      const element = await this.run(findControl, selector, name, near);
      if (!element) throw new Error(`the page reads: ${await this.text()}`);
      return { result: await act(`/element/${Object.values(element)[0]}`, element) };
    });
  }

  /** A name that ends in * is a prefix. `near` is text in the same row. */
  click(name, near) {
    return this.#using("button, summary, label", name, near, async (path, element) => {
      await this.run((it) => it.scrollIntoView({ block: "nearest" }), element);
      await this.#send("POST", `${path}/click`, {});
    });
  }

  fill(name, text) {
    return this.#using("input, textarea", name, null, async (_, element) => {
      // Inserted whole, as a paste is: the driver's keys reach only some characters, and slowly.
      const insert = (field, text) => {
        field.focus();
        field.select();
        document.execCommand(text ? "insertText" : "delete", false, text);
      };
      await this.run(insert, element, text);
    });
  }

  async value(name) {
    const read = (path) => this.#send("GET", `${path}/property/value`);
    return (await this.#using("input, textarea", name, null, read)).result;
  }

  /** Picks the option of a list whose text holds `words`. */
  choose(name, words) {
    const pick = (list, words) => {
      list.value = [...list.options].find((option) => option.text.includes(words)).value;
      list.dispatchEvent(new Event("change", { bubbles: true }));
    };
    return this.#using("select", name, null, (_, element) => this.run(pick, element, words));
  }
}
