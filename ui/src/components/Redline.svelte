<!-- A change word by word. With `without`, only its old or its new side. -->
<script lang="ts">
  import type { Piece } from "../lib/types";

  const { pieces, without }: { pieces: Piece[]; without?: Piece["op"] } = $props();
</script>

<p class="written" dir="auto">
  {#each pieces.filter(({ op }) => op !== without) as { op, text }, index (index)}
    {#if op === "added"}<ins>{text}</ins>{:else if op === "removed"}<del>{text}</del>{:else}{text}{/if}
  {/each}
</p>

<style>
  ins,
  del {
    padding: 1px 2px;
  }
  del + ins {
    margin-inline-start: 2px;
  }
</style>
