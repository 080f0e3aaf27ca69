// A desktop of the test's own: a screen, a window manager, a keyboard, and a home that is thrown away.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { output, PASSPHRASE, required, until } from "./basics.js";
import { Reader } from "./reader.js";

export const MAIN = "UMC Vault";

// An interrupted run still reaches the exit handlers, which end what it started.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

function kill(child) {
  try {
    // Xvfb is let off lightly, so that it removes its socket.
    process.kill(-child.pid, child.spawnfile === "Xvfb" ? "SIGTERM" : "SIGKILL");
  } catch {
    // It had ended already.
  }
}

export class Desk {
  /** Every title that any window was seen with. */
  titles = new Set();
  #running = [];

  /** `user` owns the folders, and runs whatever is started through `asUser`. */
  static async start({ size = "1280x860", user, zone = "UTC", models = true } = {}) {
    const desk = new Desk();
    process.on("exit", () => desk.#running.forEach(kill));
    await desk.#setUp(size, user).catch(async (error) => {
      await desk.close();
      throw error;
    });
    desk.env.TZ = zone;
    if (!models) delete desk.env.UMC_MODELS;
    return desk;
  }

  async #setUp(size, user) {
    this.root = await mkdtemp(join(tmpdir(), "umc-"));
    /** `outside` is for the user's own files, which the app may read or is asked to write. */
    const folders = ["home", "tmp", "run", "outside"].map((name) => join(this.root, name));
    [this.home, this.tmp, this.run, this.outside] = folders;
    for (const folder of folders) await mkdir(folder, { mode: 0o700 });
    // The page follows this too, and paints much less.
    await mkdir(join(this.home, ".config/gtk-3.0"), { recursive: true });
    await writeFile(join(this.home, ".config/gtk-3.0/settings.ini"), "[Settings]\ngtk-enable-animations=0\n");
    this.asUser = [];
    if (user) {
      const group = await output("id", ["-g", user]);
      await output("chown", ["-R", `${user}:${group}`, this.root]);
      this.asUser = ["setpriv", `--reuid=${user}`, `--regid=${group}`, "--clear-groups"];
    }
    // No bus of the real desktop is in reach: its screen saver would lock the app, and its portal pick the files.
    const noBus = `unix:path=${this.run}/no-bus`;
    this.env = {
      PATH: process.env.PATH,
      LANG: "C.UTF-8",
      HOME: this.home,
      TMPDIR: this.tmp,
      XDG_RUNTIME_DIR: this.run,
      XDG_DATA_HOME: join(this.home, ".local/share"),
      XDG_CONFIG_HOME: join(this.home, ".config"),
      XDG_CACHE_HOME: join(this.home, ".cache"),
      DBUS_SESSION_BUS_ADDRESS: noBus,
      DBUS_SYSTEM_BUS_ADDRESS: noBus,
      AT_SPI_BUS_ADDRESS: `unix:path=${this.run}/reader`,
      UMC_MODELS: required("UMC_MODELS"),
      // Painting through OpenGL is slow with no graphics card.
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    };
    const screen = ["-screen", "0", `${size}x24`, "-nolisten", "tcp", "-noreset"];
    this.env.DISPLAY = `:${await this.#serve(["Xvfb", "-displayfd", "1", ...screen])}`;
    // At its first key X announces a new keyboard, and a running window manager then drops its shortcuts for a moment.
    await this.key("shift");
    await this.#serve([...this.asUser, "openbox", "--startup", "echo ready"]);
    const rules = "--config-file=/usr/share/defaults/at-spi2/accessibility.conf";
    const address = `--address=${this.env.AT_SPI_BUS_ADDRESS}`;
    await this.#serve([...this.asUser, "dbus-daemon", rules, address, "--print-address"]);
    this.reader = await Reader.connect(this.env.AT_SPI_BUS_ADDRESS);
  }

  /** Starts a program, which ends with the desk at the latest, along with whatever it starts. */
  spawn([program, ...args], env) {
    const stdio = ["ignore", "pipe", process.env.UMC_VERBOSE ? "inherit" : "ignore"];
    const child = spawn(program, args, {
      env: { ...this.env, ...env },
      cwd: this.home,
      stdio,
      detached: true,
    });
    child.stdout.resume();
    child.ended = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
    this.#running.push(child);
    return child;
  }

  /** Starts a program, and gives the line that says it is ready. */
  async #serve(command) {
    const child = this.spawn(command);
    const [line] = await Promise.race([once(child.stdout, "data"), child.ended.then(() => [])]);
    if (!line) throw new Error(`this didn't start, and may not be installed: ${command.join(" ")}`);
    return String(line).trim();
  }

  async end(child) {
    if (!this.#running.includes(child)) return;
    this.#running = this.#running.filter((other) => other !== child);
    kill(child);
    await child.ended;
  }

  async close() {
    this.reader?.close();
    for (const child of this.#running.toReversed()) await this.end(child);
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Writes one of the user's own files. */
  async file(name, content) {
    await writeFile(join(this.outside, name), content);
    return join(this.outside, name);
  }

  /** Runs `umc` on the same home as the window. */
  async umc(...args) {
    const env = { ...this.env, UMC_PASSPHRASE_FILE: await this.file("passphrase", PASSPHRASE) };
    return JSON.parse((await output(required("UMC_BIN"), ["--json", "--yes", ...args], { env })) || "null");
  }

  xdotool(...args) {
    return output("xdotool", args, { env: this.env });
  }

  key(...keys) {
    return this.xdotool("key", ...keys);
  }

  /** A line break at the end presses Enter. */
  async type(text) {
    await this.xdotool("type", "--delay", "4", "--", text.trimEnd());
    if (text.endsWith("\n")) await this.key("Return");
  }

  clipboard() {
    return output("xclip", ["-o", "-selection", "clipboard"], { env: this.env });
  }

  /** The screen, or the part of it that a window covers. */
  screenshot(path, window = "root") {
    return output("import", ["-screen", "-window", window, path], { env: this.env });
  }

  /** The titles of the windows that show. */
  async windows() {
    const search = this.xdotool("search", "--onlyvisible", "--name", ".", "getwindowname", "%@");
    const titles = (await search).split("\n");
    for (const title of titles) this.titles.add(title);
    return titles;
  }

  /** Waits until a window has the keyboard, and gives its id. */
  window(title) {
    return until(`the window “${title}”`, async () => {
      const id = await this.xdotool("getactivewindow");
      await this.windows();
      return (await this.xdotool("getwindowname", id)) === title && id;
    });
  }

  /** Does something that closes the active window, and waits until it has gone. */
  async closing(title, act) {
    const id = await this.window(title);
    await act();
    const shown = () => this.xdotool("search", "--onlyvisible", "--name", ".");
    await until(`“${title}” to close`, async () => !(await shown()).split("\n").includes(id));
  }

  /** Waits until the active window holds some words, and gives all of its text. */
  shows(words) {
    return until(`“${words}” on the screen`, async () => {
      const text = (await this.reader.text()).replace(/\s+/g, " ");
      if (!text.includes(words)) throw new Error(`it reads: ${text}`);
      return text;
    });
  }

  focusOn(name) {
    return until(`the focus on “${name}”`, async () => (await this.reader.focused()) === name);
  }

  /** Presses Tab until the named control has the focus. */
  async tabTo(name, key = "Tab") {
    const passed = [];
    while (passed.at(-1) !== name) {
      if (passed.length > 60) throw new Error(`${key} never reaches “${name}”, only: ${passed.join(" | ")}`);
      const before = this.reader.moves;
      if (passed.length) {
        await this.key(key);
        await until(`${key} to move on from “${passed.at(-1)}”`, () => this.reader.moves > before);
      }
      passed.push(await this.reader.focused());
    }
  }

  async press(name, key) {
    await this.tabTo(name, key);
    await this.key("space");
  }

  /** Waits for a native dialog, and gives its words as one line. */
  async dialog(title) {
    await this.window(title);
    return until(`the words of “${title}”`, async () => {
      const [text, focus] = [await this.reader.text(), await this.reader.findFocus()];
      // It has two or three buttons, and the first takes the focus when it opens.
      if (!text.split("\n").slice(-3, -1).includes(focus)) throw new Error(`“${focus}” has the focus in: ${text}`);
      return text.replace(/\s+/g, " ");
    });
  }

  /** Presses a button of a native dialog, and gives the dialog's words. */
  async answer(title, button) {
    const text = await this.dialog(title);
    await this.closing(title, () => this.press(button));
    return text;
  }

  /** Types a path into the system's picker. */
  pick(path, title = "Open File") {
    return this.closing(title, async () => {
      // Among the recent files, where it opens, it takes no folder.
      if (title === "Select Folder") await this.key("alt+Home");
      await this.key(title === "Save File" ? "ctrl+a" : "ctrl+l");
      await this.type(path);
      // The picker ignores Enter until it has looked the path up.
      const id = await this.xdotool("getactivewindow");
      await until("the picker to take the path", async () => {
        await this.key("Return");
        const gone = async () => (await this.xdotool("getactivewindow")) !== id;
        return until("it to close", gone, 3000);
      });
    });
  }
}
