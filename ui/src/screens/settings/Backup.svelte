<script lang="ts" module>
  import { Task } from "../../lib/task.svelte";

  // A backup goes on when the user looks elsewhere.
  const task = new Task({ spansClients: true });
</script>

<script lang="ts">
  import { onMount } from "svelte";
  import Notice from "../../components/Notice.svelte";
  import Page from "../../components/Page.svelte";
  import Setting from "../../components/Setting.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import Switch from "../../components/Switch.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { app, attempt } from "../../lib/app.svelte";
  import { moment } from "../../lib/format";
  import { workspace } from "../../lib/workspace.svelte";
  import RestoreForm from "./RestoreForm.svelte";

  const backups = $derived(workspace.backups);
  let restoring = $state(false);

  // A daily backup happens unseen, and one that fails part-way changes the state too.
  const refresh = () => attempt(() => workspace.refresh());
  onMount(() => void refresh());

  async function backUp() {
    await task.runJob(async (job) => {
      await call("back_up", { job });
      app.say("Backup saved.");
    });
    await refresh();
  }

  async function setDaily(on: boolean) {
    await task.runJob((job) => call("set_daily_backups", { on, job }));
    await refresh();
    // The notice at the top already says it.
    if (task.failure?.message === backups?.problem) task.failure = undefined;
  }

  function closeRestore() {
    restoring = false;
    void attempt(() => workspace.refreshAll());
  }
</script>

<Page
  title="Backup"
  lead="One encrypted file of everything. It opens with your passphrase or your recovery key, on any computer."
>
  {#if backups?.problem}
    <Notice tone="bad"><strong>The daily backup failed.</strong> {app.discreet(backups.problem)}</Notice>
  {:else if backups?.due}
    <Notice tone="caution">
      It is time for a backup. If this computer were lost, your recent work would go with it.
    </Notice>
  {/if}
  <div class="list">
    <Setting label="Last backup" hint={backups?.last ? moment(backups.last) : "None yet."}>
      <button class="button primary" disabled={task.busy} onclick={backUp}>Back up now…</button>
    </Setting>
    <Switch
      label="Back up every day"
      hint={backups?.folder
        ? `To ${backups.folder}`
        : "To a folder that you choose, ideally on another drive."}
      on={!!backups?.folder}
      onchange={setDaily}
    />
  </div>
  <TaskStatus {task} doing="Backing up" />
  <div class="list">
    <Setting
      label="Restore"
      hint="Adds the engagements that this computer lacks. You are asked before any is replaced."
    >
      <button class="button" onclick={() => (restoring = true)}>Restore a backup…</button>
    </Setting>
  </div>
</Page>

{#if restoring}
  <Sheet title="Restore a backup" onclose={closeRestore}>
    <RestoreForm ondone={closeRestore} />
  </Sheet>
{/if}
