// Work that the user starts and waits for.

import { onDestroy } from "svelte";
import { call, failureOf, makeJob } from "./api";
import type { Failure } from "./types";

const POLL_MS = 250;

/** One piece of work at a time, with its progress and failure. `TaskStatus` shows it. */
export class Task {
  busy = $state(false);
  failure = $state.raw<Failure>();
  /** Set while the work can be cancelled. */
  job = $state<number>();
  progress = $state.raw<[done: number, total: number]>([0, 0]);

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
      const job = (this.job = makeJob());
      this.progress = [0, 0];
      const poll = setInterval(async () => {
        const progress = await call("progress", { job });
        if (this.job === job) this.progress = progress;
      }, POLL_MS);
      try {
        await work(job);
      } finally {
        clearInterval(poll);
        this.job = undefined;
      }
    });
  }

  cancel() {
    if (this.job !== undefined) void call("cancel", { job: this.job });
  }
}

/** A task that is cancelled when its component goes. */
export function ownTask() {
  const task = new Task();
  onDestroy(() => task.cancel());
  return task;
}
