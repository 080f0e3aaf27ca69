<script lang="ts">
  import Field from "../../components/Field.svelte";
  import FileField from "../../components/FileField.svelte";
  import NewPassphrase from "../../components/NewPassphrase.svelte";
  import Notice from "../../components/Notice.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call, type Picked } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { count, sentence } from "../../lib/format";
  import { focus, submit } from "../../lib/input";
  import { ownTask } from "../../lib/task.svelte";
  import type { Restored } from "../../lib/types";

  type Props = { hides?: (session: string) => boolean; ondone: () => void; onback?: () => void };
  const { hides, ondone, onback }: Props = $props();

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
      results = await call("restore", {
        file: handle,
        passphrase,
        recoveryKey: by === "key" ? recoveryKey.trim() : null,
        job,
      });
    });
</script>

{#if results}
  <Notice tone="good">
    <strong>{count(results.filter((result) => result.restored).length, "engagement")} restored.</strong>
  </Notice>
  {#if results.length}
    <details open={results.length < 8}>
      <summary>What became of each</summary>
      <ul class="list">
        {#each results as { session, outcome }, index (index)}
          <li>
            {#if hides?.(session)}Another client{:else}<bdi>{session}</bdi>
              <p class="small muted">{sentence(outcome)}</p>{/if}
          </li>
        {/each}
      </ul>
    </details>
  {/if}
  <button class="button primary large" onclick={ondone} {@attach focus}>Continue</button>
{:else}
  <form class="stack" onsubmit={submit(() => file && restore(file))}>
    <div class="list">
      <FileField label="Backup file" action="Choose a file…" purpose="backup" bind:file />
    </div>
    <Segmented
      label="Open it with"
      options={{ passphrase: "I have its passphrase", key: "I have the recovery key" }}
      bind:value={by}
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
      <Field label="Recovery key" rows={2} required bind:value={recoveryKey} />
      {#if fresh}<NewPassphrase bind:value={passphrase} />{/if}
    {/if}
    <TaskStatus {task} doing="Restoring" />
    <button class="button primary large" disabled={!file || task.busy}>Restore</button>
    {#if onback}<button type="button" class="button quiet" disabled={task.busy} onclick={onback}>
        Back
      </button>{/if}
  </form>
{/if}
