<!-- The anchors at any two moments. -->
<script lang="ts">
  import Await from "../../components/Await.svelte";
  import CopyButton from "../../components/CopyButton.svelte";
  import Empty from "../../components/Empty.svelte";
  import Gradual from "../../components/Gradual.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import { call } from "../../lib/api";
  import { number } from "../../lib/format";
  import { Equal } from "../../lib/icons";
  import { Loaded } from "../../lib/load.svelte";
  import { getSession } from "../../lib/session.svelte";
  import type { AnchorHistory } from "../../lib/types";
  import Changes from "./Changes.svelte";
  import MomentPicker, { pointOf } from "./MomentPicker.svelte";

  let { histories, from = $bindable() }: { histories: AnchorHistory[]; from: string } = $props();
  const session = getSession();
  let to = $state("");
  let layout = $state<"redline" | "sides">("redline");

  const presets = new Loaded(async () => {
    const moments = await call("moments", { session: session.id });
    // The presets begin with the beginning, so the next is the likeliest question.
    const first = moments[1] ?? moments[0];
    if (first) from ||= `preset:${first.entry}:${first.label}`;
    return moments;
  });
  const diff = new Loaded(
    () => call("diff", { session: session.id, from: pointOf(from), to: pointOf(to) }),
    () => session.revision,
  );
</script>

<Await data={presets}>
  {#snippet children(moments)}
    <div class="card pair">
      <MomentPicker label="From" presets={moments} {histories} bind:value={from} />
      <MomentPicker label="To" open="Now" {histories} bind:value={to} />
    </div>

    <Await data={diff}>
      {#snippet children(diff)}
        {const totals = $derived([
          ["good", diff.added.length, "added"],
          ["caution", diff.changed.length, "changed"],
          ["bad", diff.retired.length, "retired"],
        ] as const)}
        {const differs = $derived(totals.some(([, total]) => total))}
        <div class="row wrap">
          <p class="grow row" role="status">
            {#each totals as [tone, total, word] (word)}
              <span class="total tag {total ? tone : 'plain'}"><strong>{number(total)}</strong> {word}</span>
            {/each}
          </p>
          <Segmented
            label="Layout"
            options={{ redline: "Redline", sides: "Side by side" }}
            bind:value={layout}
          />
          <CopyButton label="Copy as text" text={() => diff.text} />
        </div>
        {#if differs}
          <div class="card"><Changes {diff} {histories} sides={layout === "sides"} /></div>
        {:else}
          <Empty icon={Equal} title="Nothing changed" text="The anchors read the same at both moments." />
        {/if}
        {#if diff.unchanged.length}
          <details>
            <summary>{number(diff.unchanged.length)} unchanged</summary>
            <Gradual items={diff.unchanged}>
              {#snippet children(shown)}
                <ul class="bullets">
                  {#each shown as text, index (index)}<li dir="auto">{text}</li>{/each}
                </ul>
              {/snippet}
            </Gradual>
          </details>
        {/if}
      {/snippet}
    </Await>
  {/snippet}
</Await>

<style>
  .total {
    padding: 5px 10px;
    border-radius: var(--radius);
    font-size: 13.5px;
  }
  p.grow {
    flex-basis: 290px;
  }
</style>
