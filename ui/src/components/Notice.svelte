<script lang="ts">
  import type { Snippet } from "svelte";
  import { CircleAlert, CircleCheck, Info, TriangleAlert } from "../lib/icons";

  type Props = { tone?: "accent" | "good" | "caution" | "bad"; children: Snippet; actions?: Snippet };
  const { tone = "accent", children, actions }: Props = $props();
  const Icon = $derived({ accent: Info, good: CircleCheck, caution: TriangleAlert, bad: CircleAlert }[tone]);
</script>

<div class="notice row wrap {tone}" role={tone === "bad" ? "alert" : "status"}>
  <div class="message">
    <Icon />
    <div class="grow">{@render children()}</div>
  </div>
  {#if actions}<div class="row wrap">{@render actions()}</div>{/if}
</div>

<style>
  .notice {
    flex: none;
    padding: 9px 12px;
    border-radius: 9px;
    background: var(--tone-soft);
    font-size: 13.5px;
  }
  .message {
    display: flex;
    flex: 1 1 260px;
    gap: 9px;
    min-width: 0;
  }
  .message > :global(.lucide) {
    margin-top: 2px;
    color: var(--tone);
  }
</style>
