<!-- The loading, failed and ready states of something read. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import type { Loaded } from "../lib/load.svelte";
  import { sentence } from "../lib/text";
  import Notice from "./Notice.svelte";
  import Skeleton from "./Skeleton.svelte";

  const { data, children }: { data: Loaded<T>; children?: Snippet<[T]> } = $props();
</script>

{#if data.failure}
  <Notice tone="bad">
    {sentence(data.failure.message)}
    {#snippet actions()}<button type="button" class="button small" onclick={() => data.reload()}>
        Try again
      </button>{/snippet}
  </Notice>
{:else if data.value !== undefined}
  {@render children?.(data.value)}
{:else}
  <Skeleton />
{/if}
