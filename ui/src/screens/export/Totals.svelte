<!-- How much leaves in some bundles, and how much doesn't. -->
<script lang="ts" module>
  import type { ExportPreview, Kind } from "../../lib/types";

  export const leaving = ({ disclosed }: ExportPreview) =>
    disclosed.reduce((sum, [, entries]) => sum + entries, 0);
</script>

<script lang="ts">
  import { count, number } from "../../lib/format";
  import { KINDS } from "../../lib/words";

  const { previews }: { previews: ExportPreview[] } = $props();

  const sum = (part: (preview: ExportPreview) => number) => previews.reduce((all, it) => all + part(it), 0);
  const ofKind = (kind: Kind) => sum((it) => it.disclosed.find(([known]) => known === kind)?.[1] ?? 0);
  const kinds = $derived(new Set(previews.flatMap((it) => it.disclosed.map(([kind]) => kind))));
</script>

<div class="stack tight">
  <h3 aria-live="polite">{count(sum(leaving), "entry", "entries")} will leave</h3>
  <p class="kinds row wrap">
    {#each kinds as kind (kind)}
      <span class="tag plain">{KINDS[kind]} <strong>{number(ofKind(kind))}</strong></span>
    {/each}
  </p>
  <p class="small muted">
    {number(sum((it) => it.withheld_count))} withheld, {number(sum((it) => it.erased))} erased,
    {number(sum((it) => it.outside_filter))} outside what you chose. For those, a bundle shows only the time and
    kind, never the text.
  </p>
</div>

<style>
  h3 {
    font-size: var(--text-reading);
  }
  .kinds {
    gap: 4px;
  }
</style>
