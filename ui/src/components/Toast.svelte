<!-- A passing message. A failure stays until it is dismissed. -->
<script lang="ts">
  import { app } from "../lib/app.svelte";
  import { CircleAlert, CircleCheck, X } from "../lib/icons";
  import { sentence } from "../lib/text";

  const SHOWN_MS = 5000;
  const dismiss = () => (app.toast = undefined);

  $effect(() => {
    if (!app.toast || app.toast.failed) return;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  });
</script>

<div role="status">
  {#if app.toast}
    <div class="toast row {app.toast.failed ? 'bad' : 'good'}">
      {#if app.toast.failed}<CircleAlert />{:else}<CircleCheck />{/if}
      <p role={app.toast.failed ? "alert" : undefined}>{sentence(app.toast.text)}</p>
      <button class="button quiet small icon" aria-label="Dismiss" onclick={dismiss}><X /></button>
    </div>
  {/if}
</div>

<style>
  .toast {
    position: fixed;
    z-index: 2;
    top: 68px;
    right: 16px;
    max-width: min(440px, 100% - 32px);
    padding: 8px 8px 8px 14px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--surface);
    box-shadow: var(--shadow-raised);
    animation: appear 0.15s;
  }
  .toast > :global(.lucide) {
    color: var(--tone);
  }
</style>
