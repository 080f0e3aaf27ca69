<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Empty from "../../components/Empty.svelte";
  import More from "../../components/More.svelte";
  import Page from "../../components/Page.svelte";
  import Period, { type Days } from "../../components/Period.svelte";
  import Search from "../../components/Search.svelte";
  import Select from "../../components/Select.svelte";
  import { call } from "../../lib/api";
  import { day } from "../../lib/format";
  import { Download, ScrollText } from "../../lib/icons";
  import { Paged } from "../../lib/load.svelte";
  import { getSession } from "../../lib/session.svelte";
  import type { Kind, LogRow } from "../../lib/types";
  import Export from "../export/Export.svelte";
  import Entry from "./Entry.svelte";
  import Soundness from "./Soundness.svelte";

  const NAMES = {
    all: "Everything",
    memory: "Changes to memory",
    talk: "Conversations",
    models: "Use of models",
    unsaved: "Declined and refused",
    custody: "Exports and settings",
  };
  const GROUPS: Record<keyof typeof NAMES, Kind[]> = {
    all: [],
    memory: ["note", "anchor", "state", "document", "retire", "erase"],
    talk: ["transcript"],
    models: ["model_call", "retrieval", "off_record"],
    unsaved: ["declined", "refused"],
    custody: ["session", "export", "withhold", "receipt", "restore"],
  };

  const session = getSession();
  let group = $state<keyof typeof NAMES>("all");
  let days = $state.raw<Days>({ from: null, to: null });
  let text = $state("");
  let exporting = $state(false);

  const log = new Paged(
    () => ({ kinds: GROUPS[group], ...days, text: text || null }),
    (query, after: LogRow | undefined, limit) =>
      call("log", { session: session.id, query: { ...query, before: after?.number ?? null, limit } }),
    () => session.revision,
  );

  /** Runs of entries from one day. Clocks jump, so a day can come twice. */
  function byDay(rows: LogRow[]) {
    const runs: { day: string; rows: LogRow[] }[] = [];
    for (const row of rows) {
      const [run, date] = [runs.at(-1), day(row.time)];
      if (run?.day === date) run.rows.push(row);
      else runs.push({ day: date, rows: [row] });
    }
    return runs;
  }
</script>

<Page title="Record" lead="What happened in this engagement, kept so that any alteration would show.">
  {#snippet actions()}
    <button
      class="button"
      title="A small signed file with no content, to send to a client or compliance officer"
      onclick={() => session.saveReceipt()}
    >
      Save a receipt…
    </button>
    <button class="button primary" onclick={() => (exporting = true)}><Download />Export…</button>
  {/snippet}
  <Soundness />
  <div class="row wrap">
    <Search label={group === "talk" ? "Search conversations" : "Search the record"} bind:value={text} />
    <Select label="Show" unlabelled options={NAMES} bind:value={group} />
    <Period unlabelled bind:days />
  </div>
  <Await data={log}>
    {#snippet children({ rows, more })}
      {#each byDay(rows) as run, index (index)}
        <div class="stack tight">
          <h3 class="label">{run.day}</h3>
          <ul class="list">
            {#each run.rows as row (row.number)}<Entry {row} />{/each}
          </ul>
        </div>
      {:else}
        {#if group === "talk" && !session.row.keep_transcripts}
          <Empty
            icon={ScrollText}
            title="Conversations aren’t kept"
            text="You can change that in the engagement’s settings."
          >
            <button class="button" onclick={() => (session.configuring = true)}>Open its settings</button>
          </Empty>
        {:else}
          <Empty
            icon={ScrollText}
            title="No entries match"
            text={group === "talk"
              ? "A turn enters the record once the next begins or the conversation ends."
              : "Try other words or a longer period."}
          />
        {/if}
      {/each}
      {#if more}<More shown={rows.length} onmore={() => log.extend()} />{/if}
    {/snippet}
  </Await>
</Page>

{#if exporting}<Export onclose={() => (exporting = false)} />{/if}
