<!-- Draws the start of a list that may be long, and more as its end comes near. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import More from "./More.svelte";

  const { items, children }: { items: T[]; children: Snippet<[T[]]> } = $props();

  const BATCH = 30;
  let limit = $state(BATCH);
</script>

{@render children(items.slice(0, limit))}
{#if items.length > limit}<More shown={limit} onmore={() => (limit += BATCH)} />{/if}
