<!-- A line of a settings list: what it is on the left, its control on the right. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  type Props = { label: string; hint?: string; children: Snippet };
  const { label, hint, children }: Props = $props();
</script>

<div class="row wrap">
  <div class="grow">
    <p class="name" dir="auto">{label}</p>
    {#if hint}<p class="small muted">{hint}</p>{/if}
  </div>
  {@render children()}
</div>

<style>
  .grow {
    padding-right: 12px;
  }
  .name {
    font-weight: 500;
  }
</style>
