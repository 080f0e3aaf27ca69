<!-- The entries of an export's preview, each of which can be withheld from every export, or included again. -->
<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Field from "../../components/Field.svelte";
  import Gradual from "../../components/Gradual.svelte";
  import Notice from "../../components/Notice.svelte";
  import Search from "../../components/Search.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { count, day } from "../../lib/format";
  import { submit } from "../../lib/input";
  import { Loaded } from "../../lib/load.svelte";
  import { ownTask } from "../../lib/task.svelte";
  import type { ExportPreview, Filter, LogRow } from "../../lib/types";
  import { KINDS } from "../../lib/words";
  import { workspace } from "../../lib/workspace.svelte";

  /** `amongAll` is for an export of all engagements, which includes nothing that is withheld. */
  type Props = {
    session: string;
    preview: ExportPreview;
    filter: Filter;
    amongAll?: boolean;
    onchange: () => void;
  };
  const { session, preview, filter, amongAll, onchange }: Props = $props();
  const { rows, withheld, withheld_count, other_client, unread_attachments } = $derived(preview);
  const task = ownTask();

  const FOUND = 50;
  let text = $state("");
  let withholding = $state<number>();
  let reason = $state("");

  const found = new Loaded(async () =>
    text
      ? call("log", {
          session,
          query: { kinds: [], from: null, to: filter.to, text, before: null, limit: FOUND },
        })
      : [],
  );

  const flagged = $derived(new Set(other_client.map((row) => row.number)));
  const unflagged = (row: LogRow) => !flagged.has(row.number);
  const kept = $derived(new Set(withheld.map(([row]) => row.number)));
  const switchedOff = ({ kind }: LogRow) =>
    (kind === "transcript" && !filter.transcripts) || (kind === "document" && !filter.documents);

  async function changed() {
    withholding = undefined;
    onchange();
    await workspace.session?.refresh();
  }

  const withhold = (entry: number) =>
    task.run(() => call("withhold", { session, withheld: { entry, reason: reason.trim() } }).then(changed));

  function include(entry: number) {
    withholding = undefined;
    return task.runJob((job) => call("lift_withholding", { session, entry, job }).then(changed));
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
  <Gradual items={rows.filter((row) => !kept.has(row.number))}>
    {#snippet children(shown)}
      <ul class="list" aria-label={label}>
        {#each shown as row (row.number)}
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
              <TaskStatus {task} />
            {/if}
          </li>
        {:else}
          <li class="muted">No entries with text.</li>
        {/each}
      </ul>
    {/snippet}
  </Gradual>
{/snippet}

{#if !withholding}<TaskStatus {task} />{/if}

{#if other_client.length}
  <Notice tone="caution">
    {count(other_client.length, "entry names", "entries name")} another of your clients.
  </Notice>
  {@render leaving("Entries that name another client", other_client, app.look.sharing)}
{/if}

{#if unread_attachments.length}
  <Notice tone="caution">
    Attachments that were never read or checked leave inside
    {unread_attachments.length > 1 ? "entries" : "entry"}
    {unread_attachments.join(", ")}.
  </Notice>
{/if}

{#if withheld.length}
  <details open>
    <summary class="label">
      Withheld{withheld.length < withheld_count ? ` (the latest ${withheld.length})` : ""}
    </summary>
    <p class="lasting small muted">
      {amongAll
        ? "To include one of these, export this engagement by itself."
        : "These stay out of every export until you include them."}
    </p>
    <Gradual items={withheld}>
      {#snippet children(shown)}
        <ul class="list" aria-label="Withheld entries">
          {#each shown as [row, why] (row.number)}
            <li>
              <div class="row top">
                {@render entry(row, app.look.sharing)}
                {#if !amongAll}
                  <button
                    class="button small"
                    aria-label="Include entry {row.number}"
                    onclick={() => include(row.number)}
                  >
                    Include…
                  </button>
                {/if}
              </div>
              <p class="why small" dir="auto">{why}</p>
            </li>
          {/each}
        </ul>
      {/snippet}
    </Gradual>
  </details>
{/if}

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
    {@render leaving(
      "The latest entries that will leave",
      rows.filter((row) => unflagged(row) && row.kind !== "withhold"),
    )}
  {/if}
</div>

<style>
  li {
    padding: 9px 12px;
    font-size: 13.5px;
  }
  .lasting {
    margin-bottom: 6px;
  }
  .why {
    color: var(--caution);
  }
</style>
