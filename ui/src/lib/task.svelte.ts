// Work that the user starts and waits for.

import { onDestroy } from "svelte";
import { call, failureOf, makeJob } from "./api";
import type { Failure } from "./types";

const POLL_MS = 250;

/** One piece of work at a time, with its progress and failure. `TaskStatus` shows it. */
export class Task {
  /** Its failure may name any client. */
  readonly spansClients: boolean;
  busy = $state(false);
  failure = $state.raw<Failure>();
  /** Set once a job has run long enough to be worth showing. `total` is 0 while it isn't known. */
  progress = $state.raw<{ done: number; total: number; polls: number }>();
  #job?: number;

  constructor({ spansClients = false } = {}) {
    this.spansClients = spansClients;
  }

  async run(work: () => Promise<unknown>) {
    if (this.busy) return;
    this.busy = true;
    this.failure = undefined;
    try {
      await work();
    } catch (error) {
      this.failure = failureOf(error);
    }
    this.busy = false;
  }

  /** For work that reports progress and can be cancelled. */
  runJob(work: (job: number) => Promise<unknown>) {
    return this.run(async () => {
      const job = (this.#job = makeJob());
      let polls = 0;
      const poll = setInterval(async () => {
        const [done, total] = await call("progress", { job });
        // Many jobs begin with a picker or a question, and nothing is under way until it is answered.
        if (this.#job === job && (total || document.hasFocus()))
          this.progress = { done, total, polls: ++polls };
      }, POLL_MS);
      try {
        await work(job);
      } finally {
        clearInterval(poll);
        this.#job = this.progress = undefined;
      }
    });
  }

  cancel() {
    if (this.#job !== undefined) void call("cancel", { job: this.#job });
  }
}

/** A task that is cancelled when its component goes. */
export function ownTask(task = new Task()) {
  onDestroy(() => task.cancel());
  return task;
}
