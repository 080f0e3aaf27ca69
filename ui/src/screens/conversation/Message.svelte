<!-- What the user said. -->
<script lang="ts">
  import { EyeOff } from "../../lib/icons";

  const { text, offRecord }: { text: string; offRecord?: boolean } = $props();

  const LONG = 900;
  let whole = $state(false);
  const long = $derived(text.length > LONG);
</script>

<div class="message stack tight">
  {#if text}
    <div class={["bubble", { off: offRecord }]}>
      <span class="unseen">You said:</span>
      <p class="written" dir="auto">
        {long && !whole ? `${text.slice(0, LONG / 2).replace(/[\uD800-\uDBFF]$/, "")}…` : text}
      </p>
      {#if long}<button class="link small" aria-expanded={whole} onclick={() => (whole = !whole)}>
          {whole ? "Show less" : "Show all"}
        </button>{/if}
    </div>
  {:else}
    <span class="tag plain">Pasted reply</span>
  {/if}
  {#if offRecord}<span class="tag plain"><EyeOff />Off the record</span>{/if}
</div>

<style>
  .message {
    align-items: flex-end;
  }
  .bubble {
    max-width: 86%;
    padding: 9px 14px;
    border: 1px solid transparent;
    border-radius: 14px 14px 4px;
    background: var(--tint);
    font-size: var(--text-reading);
  }
  .off {
    border: 1px dashed var(--outline);
    background: none;
  }
</style>
