<!-- A sign of life for any command that takes long. -->
<script lang="ts">
  import { waiting } from "../lib/waiting.svelte";

  const SLOW_MS = 700;
  // While a native dialog has the focus, it is the app that waits for the user.
  let focused = $state(document.hasFocus());
  let slow = $state(false);

  $effect(() => {
    if (!waiting.now || !focused) return;
    const timer = setTimeout(() => (slow = true), SLOW_MS);
    return () => {
      clearTimeout(timer);
      slow = false;
    };
  });
</script>

<svelte:window onfocus={() => (focused = true)} onblur={() => (focused = false)} />

<div role="status">
  {#if slow}<p class="small">Working…</p>{/if}
</div>

<style>
  p {
    position: fixed;
    z-index: 2;
    top: 8px;
    left: 50%;
    padding: 3px 12px;
    border-radius: 13px;
    background: var(--primary);
    box-shadow: var(--shadow-raised);
    color: var(--on-primary);
    font-weight: 500;
    pointer-events: none;
    translate: -50%;
  }
</style>
