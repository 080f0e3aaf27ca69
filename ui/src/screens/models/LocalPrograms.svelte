<script lang="ts">
  import Notice from "../../components/Notice.svelte";
  import Setting from "../../components/Setting.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { ownTask } from "../../lib/task.svelte";
  import type { Assistant, Choice } from "../../lib/types";
  import { LOCAL_PROGRAM_WARNING } from "../../lib/words";

  const { onuse }: { onuse: (assistant: Assistant) => void } = $props();
  const task = ownTask();
  let found = $state.raw<Choice[]>();

  // Only on request: arrowing past this choice mustn't open a connection.
  const look = () => task.runJob(async (job) => (found = await call("discover_models", { job })));
</script>

<div class="list">
  <Setting label="Another program on this computer" hint={LOCAL_PROGRAM_WARNING}>
    <button class={["button", { primary: !found?.length }]} onclick={look}>Look for models</button>
  </Setting>
  {#each found ?? [] as choice (choice)}
    {#if choice.kind === "server"}
      <Setting label={choice.model} hint="{choice.api === 'ollama' ? 'Ollama' : 'Found'} at {choice.url}">
        <button class="button primary" onclick={() => onuse({ mode: "model", choice })}>
          Use this model
        </button>
      </Setting>
    {/if}
  {/each}
</div>
<TaskStatus {task} doing="Looking for models" />
{#if found?.length === 0 && !task.busy}
  <Notice>No models were found. Start Ollama, or the server in LM Studio, and look again.</Notice>
{/if}
