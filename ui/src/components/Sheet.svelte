<!-- A form or a reader over the window. It never asks for a consent: only native dialogs do. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { X } from "../lib/icons";
  import Modal from "./Modal.svelte";

  type Props = { title: string; lead?: string; wide?: boolean; onclose: () => void; children: Snippet };
  const { title, lead, wide, onclose, children }: Props = $props();
</script>

<Modal label={title} class={wide ? "sheet wide" : "sheet"} {onclose}>
  <div class="heading">
    <h2 dir="auto">{title}</h2>
    {#if lead}<p class="muted" dir="auto">{lead}</p>{/if}
  </div>
  <div class="body stack scroll">{@render children()}</div>
  <!-- Last, so that the first field gets the focus. -->
  <button class="close button quiet icon" aria-label="Close" onclick={onclose}><X /></button>
</Modal>

<style>
  :global(.sheet[open]) {
    --control: 32px;
    display: flex;
    flex-direction: column;
    width: 560px;
    max-width: calc(100% - 24px);
    max-height: 88%;
    margin: 6vh auto auto;
  }
  :global(.sheet.wide[open]) {
    width: 920px;
  }
  .heading {
    padding: 20px 56px 12px 24px;
  }
  h2 {
    font-size: 17px;
    letter-spacing: -0.012em;
  }
  p {
    margin-top: 3px;
    font-size: 13.5px;
  }
  .body {
    padding: 6px 24px 22px;
    overflow-x: hidden;
  }
  /* Buttons that stay in view under a long body, and don't cover what has the focus. */
  .body:has(> :global(.sheet-foot)) {
    scroll-padding-bottom: 72px;
  }
  .body > :global(.sheet-foot) {
    position: sticky;
    bottom: -22px;
    margin: 0 -24px -22px;
    padding: 14px 24px;
    border-top: 1px solid var(--line);
    background: var(--surface);
  }
  .close {
    position: absolute;
    top: 14px;
    right: 14px;
  }
  @media (max-height: 480px) {
    p {
      display: none;
    }
  }
</style>
