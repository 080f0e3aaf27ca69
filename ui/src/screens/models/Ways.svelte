<!-- The six ways to work, as equals. -->
<script lang="ts" module>
  import { Clipboard, Download, FolderOpen, Globe, Laptop, PenLine } from "../../lib/icons";

  const WAYS = {
    file: { icon: FolderOpen, title: "A model file", text: "From a disk or a USB stick" },
    download: { icon: Download, title: "Download a model", text: "Once, then it runs offline" },
    local: { icon: Laptop, title: "Ollama or LM Studio", text: "Already on this computer" },
    server: { icon: Globe, title: "A server", text: "Your firm’s, or a provider’s" },
    clipboard: { icon: Clipboard, title: "Copy and paste", text: "With an approved chat site" },
    notes_only: { icon: PenLine, title: "Notes only", text: "No model at all" },
  };

  export type Way = keyof typeof WAYS;
</script>

<script lang="ts">
  let { way = $bindable(), onchange }: { way: Way; onchange: () => void } = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label="Ways to work">
  {#each Object.entries(WAYS) as [value, { icon: Icon, title, text }] (value)}
    <label class="card stack">
      <input type="radio" class="cover" {name} {value} bind:group={way} {onchange} />
      <span class="row"><Icon /><strong>{title}</strong></span>
      <span class="small muted">{text}</span>
    </label>
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 8px;
  }
  .card {
    gap: 3px;
    padding: 12px 14px;
    border-radius: 10px;
  }
  label:hover:not(:has(:checked)) {
    border-color: var(--line-strong);
  }
  label :global(.lucide) {
    color: var(--accent);
  }
  @media (max-width: 760px) {
    div {
      grid-template-columns: 1fr 1fr;
    }
  }
</style>
