<script lang="ts">
  import FolderWarning from "../../components/FolderWarning.svelte";
  import Gate from "../../components/Gate.svelte";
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
</script>

<Gate title="Welcome to UMC Vault" lead="Work with a language model for all your clients, in confidence.">
  <FolderWarning />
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
