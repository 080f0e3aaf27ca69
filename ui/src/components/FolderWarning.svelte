<!-- Says that the data folder is synced or on a network share. An empty one can still be moved with a click. -->
<script lang="ts">
  import { call } from "../lib/api";
  import { app, attempt } from "../lib/app.svelte";
  import Notice from "./Notice.svelte";

  const better = $derived(app.status?.local_home);
  const canMove = $derived(better && app.status?.phase === "fresh");

  const useLocalHome = () =>
    attempt(async () => {
      await call("use_local_home");
      await app.refresh();
    }, "Your work will be kept on this computer only.");
</script>

{#snippet move()}<button class="button small" onclick={useLocalHome}>Use that folder</button>{/snippet}

{#if app.status?.unsafe_place}
  <Notice tone="caution" actions={canMove ? move : undefined}>
    <strong>Your data folder is on {app.status.unsafe_place}.</strong>
    A vault can be damaged there, and copies of what you erase may be kept.
    {#if better}A better place is <code>{better}</code>{/if}
  </Notice>
{/if}
