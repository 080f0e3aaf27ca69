<!-- Works out what an export would disclose, again whenever the filter changes. That reads the whole log. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Notice from "../../components/Notice.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { count, number } from "../../lib/format";
  import { getSession } from "../../lib/session.svelte";
  import { Task } from "../../lib/task.svelte";
  import type { ExportPreview, Filter } from "../../lib/types";
  import { KINDS } from "../../lib/words";
  import Withholding from "./Withholding.svelte";

  let { filter = $bindable() }: { filter: Filter } = $props();
  const session = getSession();

  let task = $state.raw(new Task());
  let preview = $state.raw<ExportPreview>();

  /** The last preview stays until the next arrives, but never outlives a failure or a cancel. */
  async function look(filter: Filter) {
    const own = (task = new Task());
    let found: ExportPreview | undefined;
    await own.runJob(
      async (job) => (found = await call("preview_export", { session: session.id, filter, job })),
    );
    if (task === own) preview = found;
  }

  $effect(() => {
    const wanted = $state.snapshot(filter);
    untrack(() => void look(wanted));
    return () => task.cancel();
  });
</script>

<section class="stack" aria-label="What will leave" aria-busy={task.busy}>
  <TaskStatus {task} doing="Reading the record" />
  {#if preview && !task.progress}
    {const { disclosed, outside_filter, erased, withheld_count } = $derived(preview)}
    {const total = $derived(disclosed.reduce((sum, [, entries]) => sum + entries, 0))}
    <div class="stack tight">
      <h3 aria-live="polite">{count(total, "entry", "entries")} will leave</h3>
      <p class="kinds row wrap">
        {#each disclosed as [kind, entries] (kind)}
          <span class="tag plain">{KINDS[kind]} <strong>{number(entries)}</strong></span>
        {/each}
      </p>
      <p class="small muted">
        {number(withheld_count)} withheld, {number(erased)} erased, {number(outside_filter)} outside the filter.
        For those, the bundle shows only the time and kind, never the text.
      </p>
    </div>
  {:else if !task.busy && !task.failure}
    <Notice>
      The preview was stopped. You can still export.
      {#snippet actions()}
        <button class="button small" onclick={() => look(filter)}>Show the preview</button>
      {/snippet}
    </Notice>
  {/if}
  {#if preview}<Withholding {preview} bind:filter />{/if}
</section>

<style>
  h3 {
    font-size: var(--text-reading);
  }
  .kinds {
    gap: 4px;
  }
</style>
