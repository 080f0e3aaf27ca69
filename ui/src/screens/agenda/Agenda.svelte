<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Empty from "../../components/Empty.svelte";
  import Gradual from "../../components/Gradual.svelte";
  import Menu from "../../components/Menu.svelte";
  import Notice from "../../components/Notice.svelte";
  import Page from "../../components/Page.svelte";
  import { call } from "../../lib/api";
  import { app, attempt } from "../../lib/app.svelte";
  import { count, daysUntil } from "../../lib/format";
  import { CalendarDays, Download } from "../../lib/icons";
  import { Loaded } from "../../lib/load.svelte";
  import type { Deadline } from "../../lib/types";
  import { workspace } from "../../lib/workspace.svelte";
  import DeadlineRow from "./DeadlineRow.svelte";

  /** Each span's name, and its first and last day counted from today. */
  const SPANS = [
    ["Just passed", -7, -1],
    ["Today", 0, 0],
    ["Next 7 days", 1, 7],
    ["Next 30 days", 8, 30],
    ["Later", 31, Infinity],
  ] as const;

  const agenda = new Loaded(() => call("agenda"));
  let showPast = $state(false);

  const deadlines = $derived(agenda.value?.filter(({ session }) => !workspace.hides(session.client)) ?? []);
  const past = $derived(deadlines.filter(({ date }) => daysUntil(date) < SPANS[0][1]).reverse());
  const coming = $derived(deadlines.slice(past.length));

  const save = (withNames: boolean) =>
    attempt(() => call("export_agenda", { withNames }), "Calendar file saved.");
</script>

{#snippet list(rows: Deadline[])}
  <ul class="list">
    {#each rows as deadline (deadline)}<DeadlineRow {deadline} />{/each}
  </ul>
{/snippet}

<Page
  level={1}
  title="Deadlines"
  lead="The dates in your anchors and status updates. No model sees this page."
>
  {#snippet actions()}
    {#if deadlines.length}
      <div class="row">
        <button class="button" title="Client names are left out" onclick={() => save(false)}>
          <Download />Export to calendar…
        </button>
        <Menu
          label="More ways to export"
          actions={() => [{ label: "Export with client names…", run: () => save(true) }]}
        />
      </div>
    {/if}
  {/snippet}
  {#if app.look.sharing}<Notice>Other clients’ deadlines are hidden while you share your screen.</Notice>{/if}
  <Await data={agenda}>
    <Gradual items={coming}>
      {#snippet children(shown)}
        {#each SPANS as [name, first, last] (name)}
          {const rows = $derived(
            shown.filter(({ date }) => daysUntil(date) >= first && daysUntil(date) <= last),
          )}
          {#if rows.length}
            <div class="stack tight">
              <h2 class="label">{name}</h2>
              {@render list(rows)}
            </div>
          {/if}
        {/each}
      {/snippet}
    </Gradual>
    {#if !coming.length}
      <Empty
        icon={CalendarDays}
        title="Nothing is coming up"
        text="When an anchor or a status update holds a date, it appears here."
      />
    {/if}
    {#if past.length}
      <details bind:open={showPast}>
        <summary>{count(past.length, "earlier date")}</summary>
        {#if showPast}<Gradual items={past} children={list} />{/if}
      </details>
    {/if}
  </Await>
</Page>
