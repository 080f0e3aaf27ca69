<!-- What is done to every engagement at once, and what is left of destroyed ones. -->
<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Gradual from "../../components/Gradual.svelte";
  import Notice from "../../components/Notice.svelte";
  import Page from "../../components/Page.svelte";
  import Setting from "../../components/Setting.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { attempt } from "../../lib/app.svelte";
  import { count, moment, number } from "../../lib/format";
  import { Loaded } from "../../lib/load.svelte";
  import { ownTask } from "../../lib/task.svelte";
  import { sentence } from "../../lib/text";
  import type { Checked } from "../../lib/types";
  import { workspace } from "../../lib/workspace.svelte";
  import ExportAll from "../export/ExportAll.svelte";

  const task = ownTask();
  const certificates = new Loaded(() => call("certificates"));
  const held = $derived(workspace.rows.filter((row) => row.hold).length);
  let checked = $state.raw<Checked[]>();
  let exporting = $state(false);

  const check = () =>
    task.runJob(async (job) => {
      checked = undefined;
      checked = await call("check", { job });
    });

  async function holdAll(on: boolean) {
    await attempt(() => call("hold_all", { on }));
    await attempt(() => workspace.refreshAll());
  }
</script>

<Page title="All records" lead="For every engagement at once.">
  <div class="list">
    <Setting
      label="Export for all clients"
      hint="A bundle (its record as one signed file) for each engagement, for this quarter or any period."
    >
      <button class="button" onclick={() => (exporting = true)}>Export all…</button>
    </Setting>
    <Setting
      label="Legal hold"
      hint="{number(held)} of {count(
        workspace.rows.length,
        'engagement',
      )} on hold. A hold blocks erasing and destroying."
    >
      {#if held}<button class="button" onclick={() => holdAll(false)}>Release all…</button>{/if}
      <button class="button" disabled={held === workspace.rows.length} onclick={() => holdAll(true)}>
        Hold all
      </button>
    </Setting>
    <Setting label="Check all vaults" hint="Confirms that no engagement’s record is damaged or was altered.">
      <button class="button" disabled={task.busy} onclick={check}>Check now</button>
    </Setting>
  </div>
  <TaskStatus {task} doing="Checking all vaults" />
  {#if checked}
    {const sound = $derived(checked.filter(({ problem }) => !problem))}
    {#each checked as { session, problem }, index (index)}
      {const row = $derived(workspace.rows.find(({ id }) => id === session))}
      {#if problem && workspace.hides(row?.client)}
        <Notice tone="bad">Another client’s vault has a problem. Stop sharing to read about it.</Notice>
      {:else if problem}
        <Notice tone="bad">
          <strong><bdi>{row ? `${row.client} · ${row.title}` : session}</bdi>:</strong>
          {sentence(problem)}
        </Notice>
      {/if}
    {/each}
    <Notice tone={sound.length === checked.length ? "good" : "caution"}>
      <strong>{number(sound.length)} of {count(checked.length, "vault")} intact.</strong>
      {count(
        sound.reduce((sum, { entries }) => sum + entries, 0),
        "entry",
        "entries",
      )} checked.
    </Notice>
  {/if}

  <div class="certificates stack tight">
    <h3 class="label">Certificates of destruction</h3>
    <Await data={certificates}>
      {#snippet children(all)}
        <Gradual items={all}>
          {#snippet children(shown)}
            <div class="list">
              {#each shown as { vault, client, title, time } (vault)}
                {const hidden = $derived(workspace.hides(client))}
                <Setting
                  label={hidden ? "Another client" : `${client} · ${title}`}
                  hint="Destroyed {moment(time)}"
                >
                  <button
                    class="button"
                    disabled={hidden}
                    onclick={() => attempt(() => call("save_certificate", { vault }), "Certificate saved.")}
                  >
                    Save certificate…
                  </button>
                </Setting>
              {:else}
                <p class="muted">When you destroy an engagement, its signed certificate is kept here.</p>
              {/each}
            </div>
          {/snippet}
        </Gradual>
      {/snippet}
    </Await>
  </div>
</Page>

{#if exporting}<ExportAll onclose={() => (exporting = false)} />{/if}

<style>
  .certificates {
    margin-top: 8px;
  }
</style>
