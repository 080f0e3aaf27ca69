// What outlasts any one screen: the app's status, how the window looks, and passing messages.

import { call, failureOf } from "./api";
import { sentence } from "./text";
import type { Status, Theme } from "./types";

type Look = { theme: Theme; zoom: number; sharing: boolean };

class App {
  status = $state.raw<Status>();
  /** What had to be mended at the last unlock. */
  mended = $state.raw<string[]>([]);
  toast = $state.raw<{ text: string; failed: boolean }>();
  // A lock reloads the page, and mustn't uncover other clients on a shared screen. The history entry carries this over.
  look = $state.raw<Look>({ theme: "system", zoom: 1, sharing: false, ...history.state });

  async refresh() {
    this.status = await call("status");
  }

  setLook(change: Partial<Look>) {
    this.look = { ...this.look, ...change };
    history.replaceState(this.look, "");
  }

  /** For a problem whose message may name any client. */
  discreet(text: string) {
    return this.look.sharing ? "Stop sharing your screen to read what went wrong." : sentence(text);
  }

  say(text: string) {
    this.toast = { text, failed: false };
  }
}

export const app = new App();

/** Runs short work that has no place of its own to show a failure. */
export async function attempt(work: () => Promise<unknown>, done?: string) {
  try {
    await work();
    if (done) app.say(done);
  } catch (error) {
    const failure = failureOf(error);
    if (failure) app.toast = { text: failure.message, failed: true };
  }
}
