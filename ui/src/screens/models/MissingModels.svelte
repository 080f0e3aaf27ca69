<!-- An install from source comes without the small models for search and scans. -->
<script lang="ts">
  import Notice from "../../components/Notice.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { size } from "../../lib/format";
  import { ownTask } from "../../lib/task.svelte";
  import { workspace } from "../../lib/workspace.svelte";

  const task = ownTask();
  const missing = $derived(workspace.model?.missing);
  const inSettings = $derived(workspace.screen === "settings" && workspace.settingsTab === "model");
  let putOff = $state(false);

  const get = (download: boolean) =>
    task.runJob(async (job) => {
      // Some may have come even if others failed.
      await call("get_models", { download, job }).finally(() => workspace.refresh());
      app.say("The models for search and scans are installed.");
    });
</script>

{#if missing && (inSettings || !putOff)}
  <div class="stack tight">
    <Notice tone="caution">
      {missing.warning}
      {#snippet actions()}
        {#if missing.may_download}
          <button class="button small" disabled={task.busy} onclick={() => get(true)}>Download…</button>
        {/if}
        <button class="button small" disabled={task.busy} onclick={() => get(false)}>From a folder…</button>
        {#if !inSettings}
          <button class="button small quiet" onclick={() => (putOff = true)}>Not now</button>
        {/if}
      {/snippet}
    </Notice>
    <TaskStatus {task} doing="Getting the models" unit={size} />
  </div>
{/if}

<style>
  div {
    flex: none;
    padding: 10px var(--gutter);
  }
</style>
