<!-- What an export covers. -->
<script lang="ts">
  import Period from "../../components/Period.svelte";
  import type { Filter, Kind } from "../../lib/types";
  import { KINDS } from "../../lib/words";

  let { filter = $bindable() }: { filter: Filter } = $props();

  // These two follow only their own boxes.
  const CHOICES = (Object.keys(KINDS) as Kind[]).filter(
    (kind) => kind !== "transcript" && kind !== "document",
  );
  const kinds = $derived(filter.kinds ?? CHOICES);

  function include(changed: Kind, on: boolean) {
    const chosen = CHOICES.filter((kind) => (kind === changed ? on : kinds.includes(kind)));
    filter.kinds = chosen.length === CHOICES.length ? null : chosen;
  }
</script>

<Period bind:days={() => ({ from: filter.from, to: filter.to }), (days) => Object.assign(filter, days)} />
<div>
  <label class="check">
    <input type="checkbox" bind:checked={filter.transcripts} />Include conversations
  </label>
  <label class="check"><input type="checkbox" bind:checked={filter.documents} />Include documents</label>
</div>
<details>
  <summary>
    {filter.kinds ? `${kinds.length} of ${CHOICES.length} kinds of entry` : "Every kind of entry"}
  </summary>
  {#each CHOICES as kind (kind)}
    <label class="check">
      <input type="checkbox" bind:checked={() => kinds.includes(kind), (on) => include(kind, on)} />{KINDS[
        kind
      ]}
    </label>
  {/each}
</details>
