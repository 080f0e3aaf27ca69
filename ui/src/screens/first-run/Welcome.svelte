<script lang="ts">
  import Gate from "../../components/Gate.svelte";
  import Notice from "../../components/Notice.svelte";
  import { call } from "../../lib/api";
  import { app, attempt } from "../../lib/app.svelte";
  import { CircleCheck, Lock, ScrollText } from "../../lib/icons";

  const { onchoose }: { onchoose: (next: "passphrase" | "restore" | "verify") => void } = $props();

  const PROMISES = [
    {
      icon: CircleCheck,
      title: "Remembers only what you approve",
      text: "The model proposes. You decide, word for word.",
    },
    { icon: Lock, title: "Never mixes two clients", text: "Each engagement is sealed with its own key." },
    {
      icon: ScrollText,
      title: "Leaves a record that others can check",
      text: "Every change goes in a tamper-evident log.",
    },
  ];

  const useLocalHome = () =>
    attempt(async () => {
      await call("use_local_home");
      await app.refresh();
    }, "Your work will be kept on this computer only.");
</script>

<Gate title="Welcome to UMC Vault" lead="Work with a language model for all your clients, in confidence.">
  {#if app.status?.synced_by}
    <Notice tone="caution">
      <strong>{app.status.synced_by} would copy your data folder.</strong>
      Syncing can damage a vault, and keeps copies of what you erase. A better place is
      <code>{app.status.local_home}</code>
      {#snippet actions()}<button class="button small" onclick={useLocalHome}>
          Use that folder
        </button>{/snippet}
    </Notice>
  {/if}
  <ul class="list">
    {#each PROMISES as { icon: Icon, title, text } (title)}
      <li class="row">
        <span class="badge accent"><Icon /></span>
        <div>
          <strong>{title}</strong>
          <p class="small muted">{text}</p>
        </div>
      </li>
    {/each}
  </ul>
  <button class="button primary large" onclick={() => onchoose("passphrase")}>Get started</button>
  <div class="others row wrap">
    <button class="button quiet" onclick={() => onchoose("restore")}>Restore a backup</button>
    <button class="button quiet" onclick={() => onchoose("verify")}>Verify a bundle</button>
  </div>
</Gate>

<style>
  li {
    gap: 14px;
  }
  .others {
    justify-content: center;
  }
</style>
