<!-- Checks the whole log when the Record opens, and on request. -->
<script lang="ts">
  import { onMount } from "svelte";
  import Notice from "../../components/Notice.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { clock, count } from "../../lib/format";
  import { getSession } from "../../lib/session.svelte";
  import { ownTask } from "../../lib/task.svelte";
  import { sentence } from "../../lib/text";
  import type { SoundRecord } from "../../lib/types";

  const session = getSession();
  const task = ownTask();
  let sound = $state.raw<SoundRecord & { time: string }>();

  const check = () =>
    task.runJob(async (job) => {
      sound = undefined;
      sound = {
        ...(await call("check_record", { session: session.id, job })),
        time: new Date().toISOString(),
      };
    });
  onMount(() => void check());
</script>

<div>
  {#if task.busy}
    <TaskStatus {task} doing="Checking the record" />
  {:else}
    <Notice tone={sound ? "good" : task.failure ? "bad" : "accent"}>
      {#if sound}
        <p>
          <strong>The record is intact.</strong>
          {count(sound.entries, "entry", "entries")} checked at {clock(sound.time)}.
        </p>
        <p class="small muted">Signing key <code>{sound.fingerprint}</code></p>
      {:else if task.failure}
        <strong>The record didn’t pass its check.</strong> {sentence(task.failure.message)}
      {:else}
        The record hasn’t been checked.
      {/if}
      {#snippet actions()}<button class="button small" onclick={check}>Check again</button>{/snippet}
    </Notice>
  {/if}
</div>

<style>
  /* As tall while checking as after, so that the log doesn't jump. */
  div {
    display: grid;
    min-height: 58px;
  }
</style>
