<!-- How much of the processor a model file gets. -->
<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import { call } from "../../lib/api";
  import { attempt } from "../../lib/app.svelte";
  import { count } from "../../lib/format";
  import { submit, unassisted } from "../../lib/input";
  import { Loaded } from "../../lib/load.svelte";
  import { sentence } from "../../lib/text";

  const engine = new Loaded(() => call("engine"));
  const status = $derived(engine.value);
  // In two steps, so that an answer that changes nothing doesn't wipe what is being typed.
  const stored = $derived(status?.automatic === false ? status.threads : null);
  let threads = $derived(stored);
  const now = $derived(status ? `It runs on ${count(status.threads, "thread")}. ` : "");

  async function save() {
    await call("set_threads", { threads });
    engine.reload();
  }
</script>

<Setting
  label="Threads"
  hint={engine.failure
    ? sentence(engine.failure.message)
    : `${now}Fewer leave more of the processor to other programs.`}
>
  <form class="row" onsubmit={submit(() => attempt(save, "Saved."))}>
    <input
      class="input"
      type="number"
      min="1"
      max={status?.most_threads}
      aria-label="Threads"
      placeholder="Automatic"
      {...unassisted}
      bind:value={threads}
    />
    <button class="button" aria-label="Set threads">Set</button>
  </form>
</Setting>

<style>
  input {
    width: 120px;
  }
</style>
