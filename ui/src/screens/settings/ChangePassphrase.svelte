<script lang="ts">
  import Field from "../../components/Field.svelte";
  import NewPassphrase from "../../components/NewPassphrase.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { submit } from "../../lib/input";
  import { Task } from "../../lib/task.svelte";

  const { onclose }: { onclose: () => void } = $props();
  const task = new Task();
  let old = $state("");
  let next = $state("");

  const change = () =>
    task.run(async () => {
      await call("change_passphrase", { old, new: next });
      await app.refresh();
      app.say("Your passphrase was changed.");
      onclose();
    });
</script>

<Sheet
  title="Change your passphrase"
  lead="Backups that you have already made still open with the old one."
  {onclose}
>
  <form class="stack" onsubmit={submit(change)}>
    <Field label="Current passphrase" type="password" required bind:value={old} />
    <NewPassphrase bind:value={next} />
    <TaskStatus {task} />
    <div class="row end">
      <button type="button" class="button" onclick={onclose}>Cancel</button>
      <button class="button primary" disabled={task.busy}>Change passphrase</button>
    </div>
  </form>
</Sheet>
