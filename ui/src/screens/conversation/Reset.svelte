<!-- What a reset cleared, and what it left. -->
<script lang="ts">
  import { RotateCcw } from "../../lib/icons";
  import { getSession } from "../../lib/session.svelte";

  const { kept }: { kept: string[] } = $props();
  const session = getSession();
</script>

<article class="card stack tight" aria-label="Reset">
  <p class="row">
    <RotateCcw /><strong>The conversation was reset, and temporary notes were dropped</strong>
  </p>
  <p class="muted">
    The model no longer sees the turns above. You can still read them{session.row.keep_transcripts
      ? ""
      : " until you quit"}.
    {kept.length ? "Memory keeps:" : "Memory is empty."}
  </p>
  {#if kept.length}
    <ul class="bullets">
      {#each kept as text, index (index)}<li dir="auto">{text}</li>{/each}
    </ul>
  {/if}
</article>
