<!-- Why a text wasn't stored, with the way forward that the guard offers. -->
<script lang="ts">
  import type { Task } from "../lib/task.svelte";
  import { sentence } from "../lib/text";
  import Notice from "./Notice.svelte";

  type Props = { task: Task; onoffer: (text: string) => void; onallow?: () => void };
  const { task, onoffer, onallow }: Props = $props();

  function take(offer: string) {
    onoffer(offer);
    task.failure = undefined;
  }
</script>

{#if task.failure}
  {const { code, message, offer } = $derived(task.failure)}
  <Notice tone="bad">
    <div class="stack tight">
      <p>{sentence(message)}</p>
      {#if offer}
        <p class="written">It could read: “<bdi>{offer}</bdi>”</p>
        <div>
          <button type="button" class="button small" onclick={() => take(offer)}>Use this wording</button>
        </div>
      {:else if code === "sensitive" && onallow}
        <div>
          <button type="button" class="button small" onclick={onallow}>Allow for this engagement…</button>
        </div>
      {/if}
    </div>
  </Notice>
{/if}
