// Setting up a model goes on when the user looks elsewhere: a download can take an hour.

import { Task } from "../../lib/task.svelte";
import type { ModelStatus } from "../../lib/types";
import { workspace } from "../../lib/workspace.svelte";

class Setup {
  readonly task = new Task();
  downloading = $state(false);

  /** Whether the model is now in use. */
  async use(work: (job: number) => Promise<ModelStatus>, downloading = false) {
    const before = workspace.model;
    await this.task.runJob(async (job) => {
      this.downloading = downloading;
      workspace.model = await work(job);
    });
    return workspace.model !== before;
  }
}

export const setup = new Setup();
