<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Empty from "../../components/Empty.svelte";
  import Gradual from "../../components/Gradual.svelte";
  import Page from "../../components/Page.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import { call } from "../../lib/api";
  import { Anchor, Plus } from "../../lib/icons";
  import { Loaded } from "../../lib/load.svelte";
  import { getSession } from "../../lib/session.svelte";
  import Compare from "./Compare.svelte";
  import History from "./History.svelte";

  const session = getSession();
  const anchors = new Loaded(
    () => call("anchors", { session: session.id }),
    () => session.revision,
  );
  let view = $state<"history" | "compare">("history");
  let from = $state("");

  function compareFrom(entry: number) {
    [from, view] = [`entry:${entry}`, "compare"];
  }
</script>

<Page
  title="Anchors"
  lead="The facts and rules that the model is given with every message. Each change is kept."
>
  {#snippet actions()}
    {#if anchors.value?.length}<Segmented
        label="View"
        options={{ history: "History", compare: "Compare" }}
        bind:value={view}
      />{/if}
    {#if session.writable && session.overview?.crowding}
      <button class="button" onclick={() => (session.thinning = true)}>Thin out…</button>
    {/if}
    {#if session.writable}<button class="button primary" onclick={() => session.compose(true)}>
        <Plus />Add an anchor
      </button>{/if}
  {/snippet}
  <Await data={anchors}>
    {#snippet children(histories)}
      {#if !histories.length}
        <Empty
          icon={Anchor}
          title="No anchors yet"
          text="A budget, a deadline, a term that isn’t negotiable: say it in the conversation, or add it here."
        />
      {:else if view === "compare"}
        <Compare {histories} bind:from />
      {:else}
        <Gradual items={histories.toSorted((a, b) => Number(!!a.retired) - Number(!!b.retired))}>
          {#snippet children(shown)}
            {#each shown as history, index (history.versions[0]?.note.id)}
              {#if history.retired && !shown[index - 1]?.retired}<h3 class="label">Retired</h3>{/if}
              <History {history} oncompare={compareFrom} />
            {/each}
          {/snippet}
        </Gradual>
      {/if}
    {/snippet}
  </Await>
</Page>

<style>
  h3 {
    margin-top: 12px;
  }
</style>
