<script lang="ts">
  import Field from "../../components/Field.svelte";
  import FileField from "../../components/FileField.svelte";
  import NewPassphrase from "../../components/NewPassphrase.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call, type Picked } from "../../lib/api";
  import { app, attempt } from "../../lib/app.svelte";
  import { focus, submit } from "../../lib/input";
  import { ownTask } from "../../lib/task.svelte";
  import type { Restored } from "../../lib/types";
  import { workspace } from "../../lib/workspace.svelte";
  import RestoreReport from "./RestoreReport.svelte";

  const { ondone, onback }: { ondone: () => void; onback?: () => void } = $props();

  const task = ownTask();
  // Only an empty home takes a new passphrase.
  const fresh = app.status?.phase === "fresh";
  let file = $state.raw<Picked>();
  let by = $state<"passphrase" | "key">("passphrase");
  let passphrase = $state("");
  let recoveryKey = $state("");
  let results = $state.raw<Restored[]>();

  const restore = ({ handle }: Picked) =>
    task.runJob(async (job) => {
      const restored = await call("restore", {
        file: handle,
        passphrase,
        recoveryKey: by === "key" ? recoveryKey.trim() : null,
        job,
      });
      await attempt(() => workspace.refresh());
      results = restored;
    });

  function chooseFile(picked?: Picked) {
    [file, task.failure] = [picked, undefined];
  }

  // The backup's passphrase mustn't turn up as the new one.
  function chooseWay(next: typeof by) {
    [by, passphrase, task.failure] = [next, "", undefined];
  }
</script>

{#if results}
  <RestoreReport {results} />
  <button class="button primary large" onclick={ondone} {@attach focus}>Continue</button>
{:else}
  <form class="stack" onsubmit={submit(() => file && restore(file))}>
    <div class="list">
      <FileField
        label="Backup file"
        action="Choose a file…"
        purpose="backup"
        bind:file={() => file, chooseFile}
      />
    </div>
    <Segmented
      label="Open it with"
      options={{ passphrase: "I have its passphrase", key: "I have the recovery key" }}
      bind:value={() => by, chooseWay}
    />
    {#if by === "passphrase"}
      <Field
        label="Passphrase"
        type="password"
        hint="The one that you used when the backup was made."
        required
        bind:value={passphrase}
      />
    {:else}
      <Field label="Recovery key" rows={3} required bind:value={recoveryKey} />
      {#if fresh}<NewPassphrase bind:value={passphrase} />{/if}
    {/if}
    <TaskStatus {task} doing="Restoring" />
    <button class="button primary large" disabled={!file || task.busy}>Restore</button>
    {#if onback}<button type="button" class="button quiet" disabled={task.busy} onclick={onback}>
        Back
      </button>{/if}
  </form>
{/if}
