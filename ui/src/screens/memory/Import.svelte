<!-- A list of notes: first what would happen, then what did. -->
<script lang="ts">
  import { onMount } from "svelte";
  import Gradual from "../../components/Gradual.svelte";
  import Notice from "../../components/Notice.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call, type Picked } from "../../lib/api";
  import { count, day, number } from "../../lib/format";
  import { getSession } from "../../lib/session.svelte";
  import { ownTask } from "../../lib/task.svelte";
  import { sentence } from "../../lib/text";
  import type { Imported } from "../../lib/types";
  import { SCOPES } from "../../lib/words";

  const { file, onclose }: { file: Picked; onclose: () => void } = $props();
  const session = getSession();
  const task = ownTask();

  let result = $state.raw<Imported>();
  let done = $state(false);

  const run = (dryRun: boolean) =>
    task.runJob(async (job) => {
      result = await session.write(call("import", { session: session.id, file: file.handle, dryRun, job }));
      done = !dryRun;
    });
  onMount(() => void run(true));
</script>

<Sheet wide title="Import notes" lead={file.name} {onclose}>
  {#if result}
    {const { saved, known, refused, first, other_client: others } = $derived(result)}
    <Notice tone={done ? "good" : "accent"}>
      <strong>{count(saved, "note")} {done ? "imported" : "ready to import"}.</strong>
      {#if known}{number(known)} already in memory.{/if}
      {#if refused.length}{count(refused.length, "row")} left out.{/if}
    </Notice>
    {#if others.length && !done}
      <Notice tone="caution">
        Another client is named in {others.length > 1 ? "rows" : "row"}
        {others.slice(0, 12).join(", ")}{others.length > 12 ? " and more" : ""}. You will be asked about that.
      </Notice>
    {/if}
    {#if refused.length}
      <details open>
        <summary class="label">Left out</summary>
        <Gradual items={refused}>
          {#snippet children(shown)}
            <ul class="list">
              {#each shown as { row, why }, index (index)}
                <li class="row top">
                  <span class="number muted">Row {row}</span>
                  <p class="grow">{sentence(why)}</p>
                </li>
              {/each}
            </ul>
          {/snippet}
        </Gradual>
      </details>
    {/if}
    {#if first.length && !done}
      <details open>
        <summary class="label">{first.length < saved ? `The first ${first.length} notes` : "Notes"}</summary>
        <ul class="list">
          {#each first as { row, text, scope, date } (row)}
            <li class="row top">
              <span class="number muted">Row {row}</span>
              <p class="grow" dir="auto">{text}</p>
              {#if date}<time class="muted">{day(date)}</time>{/if}
              <span class="tag plain">{SCOPES[scope]}</span>
            </li>
          {/each}
        </ul>
      </details>
    {/if}
  {/if}
  <div class="sheet-foot stack">
    <TaskStatus {task} doing={result ? "Importing" : "Reading the file"} />
    <div class="row end">
      <button class={["button", { primary: done }]} onclick={onclose}>{done ? "Done" : "Cancel"}</button>
      {#if result?.saved && !done}
        <button class="button primary" disabled={task.busy} onclick={() => run(false)}>
          Import {count(result.saved, "note")}…
        </button>
      {/if}
    </div>
  </div>
</Sheet>

<style>
  li {
    padding-block: 8px;
    font-size: 13.5px;
  }
  .number {
    flex: none;
    min-width: 56px;
    font-variant-numeric: tabular-nums;
  }
</style>
