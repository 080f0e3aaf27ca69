<!-- A task's progress with a way to cancel it, or why it failed. -->
<script lang="ts">
  import { sentence } from "../lib/format";
  import type { Task } from "../lib/task.svelte";
  import Notice from "./Notice.svelte";

  /** `unit` writes an amount of progress; without it, the share shows. */
  type Props = { task: Task; doing?: string; unit?: (amount: number) => string };
  const { task, doing = "Working", unit }: Props = $props();
  const [done, total] = $derived(task.progress);
  const percent = $derived(total ? Math.min(100, Math.floor((100 * done) / total)) : undefined);
</script>

{#if task.job !== undefined}
  <div class="working row">
    <div class="grow stack tight">
      <p class="row small">
        <span class="grow" role="status">{doing}…</span>
        {#if total}<span class="muted">{unit ? `${unit(done)} of ${unit(total)}` : `${percent}%`}</span>{/if}
      </p>
      <div class="track" role="progressbar" aria-label={doing} aria-valuenow={percent}>
        <div class={{ unknown: !total }} style:width="{percent ?? 100}%"></div>
      </div>
    </div>
    <button type="button" class="button small" onclick={() => task.cancel()}>Cancel</button>
  </div>
{:else if task.failure}
  <Notice tone="bad">{sentence(task.failure.message)}</Notice>
{/if}

<style>
  .working {
    flex: none;
    gap: 16px;
    padding: 9px 12px 11px;
    border-radius: 9px;
    background: var(--sunken);
    font-variant-numeric: tabular-nums;
    animation: appear 0.2s 0.15s backwards;
  }
  .track {
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--line-strong);
  }
  .track div {
    height: 100%;
    background: var(--accent);
    transition: width 0.25s linear;
  }
  .unknown {
    animation: pulse 1.2s infinite;
  }
</style>
