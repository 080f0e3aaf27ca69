<!-- What an export would disclose, with a way to withhold single entries. -->
<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Field from "../../components/Field.svelte";
  import Notice from "../../components/Notice.svelte";
  import Search from "../../components/Search.svelte";
  import { call, makeJob } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { count, day, number } from "../../lib/format";
  import { submit } from "../../lib/input";
  import { Loaded } from "../../lib/load.svelte";
  import { getSession } from "../../lib/session.svelte";
  import type { Filter, LogRow } from "../../lib/types";
  import { KINDS } from "../../lib/words";

  let { filter = $bindable() }: { filter: Filter } = $props();
  const here = { session: getSession().id };

  const FOUND = 50;
  let text = $state("");
  let withholding = $state<number>();
  let reason = $state("");

  const preview = new Loaded(() => {
    const job = makeJob();
    // A newer filter makes this preview pointless.
    $effect(() => () => void call("cancel", { job }));
    return call("preview_export", { ...here, filter: $state.snapshot(filter), job });
  });
  const found = new Loaded(async () =>
    text
      ? call("log", {
          ...here,
          query: { kinds: [], from: null, to: filter.to, text, before: null, limit: FOUND },
        })
      : [],
  );

  const chosen = (entry: number) => filter.withheld.some((withheld) => withheld.entry === entry);
  const switchedOff = ({ kind }: LogRow) =>
    (kind === "transcript" && !filter.transcripts) || (kind === "document" && !filter.documents);

  function withhold(entry: number) {
    filter.withheld.push({ entry, reason: reason.trim() });
    filter.disclose = filter.disclose.filter((other) => other !== entry);
    withholding = undefined;
  }

  function include(entry: number) {
    if (chosen(entry)) filter.withheld = filter.withheld.filter((withheld) => withheld.entry !== entry);
    else filter.disclose.push(entry);
  }
</script>

{#snippet entry(row: LogRow, hidden = false)}
  <div class="grow">
    <p class="clamp" dir="auto">
      {hidden ? "Hidden while you share your screen." : row.texts.join(" · ") || row.sentence}
    </p>
    <p class="small muted">Entry {row.number} · {day(row.time)} · {KINDS[row.kind]}</p>
  </div>
{/snippet}

{#snippet leaving(label: string, rows: LogRow[], hidden = false)}
  <ul class="list" aria-label={label}>
    {#each rows.filter((row) => !chosen(row.number)) as row (row.number)}
      <li class="stack tight">
        <div class="row top">
          {@render entry(row, hidden)}
          <button
            class="button small"
            aria-label="Withhold entry {row.number}"
            aria-expanded={withholding === row.number}
            onclick={() => (withholding = withholding === row.number ? undefined : row.number)}
          >
            Withhold
          </button>
        </div>
        {#if withholding === row.number}
          <form class="row bottom" onsubmit={submit(() => withhold(row.number))}>
            <div class="grow">
              <Field
                label="Reason, printed in the bundle"
                placeholder="Such as: Legal privilege"
                required
                focused
                bind:value={reason}
              />
            </div>
            <button class="button primary">Withhold it</button>
          </form>
        {/if}
      </li>
    {:else}
      <li class="muted">No entries with text.</li>
    {/each}
  </ul>
{/snippet}

<section class="stack" aria-label="What will leave" aria-busy={preview.busy}>
  <Await data={preview}>
    {#snippet children({ disclosed, outside_filter, erased, withheld_count, rows, withheld, other_client })}
      {const total = $derived(disclosed.reduce((sum, [, entries]) => sum + entries, 0))}
      <div class="stack tight">
        <h3 aria-live="polite">{count(total, "entry", "entries")} will leave</h3>
        <p class="kinds row wrap">
          {#each disclosed as [kind, entries] (kind)}<span class="tag plain">
              {KINDS[kind]} <strong>{number(entries)}</strong>
            </span>{/each}
        </p>
        <p class="small muted">
          {number(withheld_count)} withheld, {number(erased)} erased, {number(outside_filter)} outside the filter.
          For those, the bundle shows only the time and kind, never the text.
        </p>
      </div>

      {#if other_client.length}
        <Notice tone="caution">
          {count(other_client.length, "entry names", "entries name")} another of your clients.
        </Notice>
        {@render leaving("Entries that name another client", other_client, app.look.sharing)}
      {/if}

      {#if withheld.length}
        <details open={filter.withheld.length > 0}>
          <summary class="label">
            Withheld{withheld.length < withheld_count ? ` (the latest ${withheld.length})` : ""}
          </summary>
          <ul class="list" aria-label="Withheld entries">
            {#each withheld as [row, why] (row.number)}
              <li>
                <div class="row top">
                  {@render entry(row, app.look.sharing)}
                  {#if chosen(row.number) || !switchedOff(row)}
                    <button
                      class="button small"
                      aria-label="Include entry {row.number}"
                      onclick={() => include(row.number)}
                    >
                      Include
                    </button>
                  {/if}
                </div>
                <p class="why small" dir="auto">{why}</p>
              </li>
            {/each}
          </ul>
        </details>
      {/if}

      {const unflagged = $derived(
        (row: LogRow) => !other_client.some((other) => other.number === row.number),
      )}
      <div class="stack tight">
        <div class="row"><Search label="Find an entry to withhold" bind:value={text} /></div>
        {#if text}
          <Await data={found}>
            {#snippet children(hits)}{@render leaving(
                "Entries found",
                hits.filter((row) => unflagged(row) && !switchedOff(row) && !row.erased),
              )}{/snippet}
          </Await>
        {:else}
          {@render leaving("The latest entries that will leave", rows.filter(unflagged))}
        {/if}
      </div>
    {/snippet}
  </Await>
</section>

<style>
  h3 {
    font-size: var(--text-reading);
  }
  .kinds {
    gap: 4px;
  }
  li {
    padding: 9px 12px;
    font-size: 13.5px;
  }
  .why {
    color: var(--caution);
  }
</style>
