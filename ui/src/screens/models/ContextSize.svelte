<!-- How much the model in use reads at once. -->
<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import { call } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { number } from "../../lib/format";
  import { submit, unassisted } from "../../lib/input";
  import type { Task } from "../../lib/task.svelte";
  import { workspace } from "../../lib/workspace.svelte";

  const { task }: { task: Task } = $props();
  let tokens = $derived(workspace.model?.context ?? null);

  const set = () =>
    task.runJob(async (job) => {
      const has = await call("set_context_tokens", { tokens, job });
      const limit = tokens !== null && has < tokens ? ", which is all that it can" : "";
      app.say(`The model now reads ${number(has)} tokens at once${limit}.`);
      workspace.model = await call("model");
    });
</script>

<Setting
  label="Context size"
  hint="How much it reads at once, in tokens: about 700 make a page. A longer document is read in parts."
>
  <form class="row" onsubmit={submit(set)}>
    <input
      class="input"
      type="number"
      min="1"
      max="99999999"
      aria-label="Context size"
      placeholder="Automatic"
      {...unassisted}
      bind:value={tokens}
    />
    <button class="button" disabled={task.busy}>Set</button>
  </form>
</Setting>

<style>
  input {
    width: 120px;
  }
</style>
