<script lang="ts">
  import type { Component, Snippet } from "svelte";

  type Props = { icon: Component; title: string; text?: string; children?: Snippet };
  const { icon: Icon, title, text, children }: Props = $props();
</script>

<div class="empty stack tight">
  <span class="badge accent"><Icon /></span>
  <strong>{title}</strong>
  {#if text}<p class="muted">{text}</p>{/if}
  {#if children}<div class="row wrap">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    align-items: center;
    max-width: 440px;
    margin: auto;
    padding: 40px 16px;
    text-align: center;
    text-wrap: balance;
  }
  .badge {
    width: 48px;
    height: 48px;
    margin-bottom: 8px;
    border-radius: 14px;
  }
  .badge :global(.lucide) {
    width: 22px;
    height: 22px;
  }
  strong {
    font-size: var(--text-reading);
  }
  .row {
    justify-content: center;
    margin-top: 10px;
  }
</style>
