<!-- The results of a search. Those that are merely nearest are tucked away. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Await from "../../components/Await.svelte";
  import Empty from "../../components/Empty.svelte";
  import Notice from "../../components/Notice.svelte";
  import { call } from "../../lib/api";
  import { count } from "../../lib/format";
  import { Search } from "../../lib/icons";
  import { Loaded } from "../../lib/load.svelte";
  import { getSession } from "../../lib/session.svelte";
  import { sentence } from "../../lib/text";
  import type { Hit, Kind } from "../../lib/types";

  type Props = { text: string; kinds: Kind[]; keep?: (hit: Hit) => boolean; row: Snippet<[Hit]> };
  const { text, kinds, keep = () => true, row }: Props = $props();
  const session = getSession();
  const results = new Loaded(
    () => call("search", { session: session.id, text, kinds }),
    () => session.revision,
  );
</script>

{#snippet list(label: string, hits: Hit[])}
  <ul class="list" aria-label={label}>
    {#each hits as hit (hit)}{@render row(hit)}{/each}
  </ul>
{/snippet}

<Await data={results}>
  {#snippet children({ hits, keywords_only })}
    {const relevant = $derived(hits.filter((hit) => hit.relevant && keep(hit)))}
    {const nearest = $derived(hits.filter((hit) => !hit.relevant && keep(hit)))}
    {#if keywords_only}<Notice>Searched by words, not by meaning. {sentence(keywords_only)}</Notice>{/if}
    {#if relevant.length}
      {@render list("Results", relevant)}
    {:else}
      <Empty icon={Search} title="Nothing bears on that" text="Try other words, a name or a date." />
    {/if}
    {#if nearest.length}
      <details open={!relevant.length}>
        <summary>{count(nearest.length, "weaker match", "weaker matches")}</summary>
        {@render list("Weaker matches", nearest)}
      </details>
    {/if}
  {/snippet}
</Await>
