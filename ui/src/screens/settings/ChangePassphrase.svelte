<script lang="ts">
  import Field from "../../components/Field.svelte";
  import Form from "../../components/Form.svelte";
  import NewPassphrase from "../../components/NewPassphrase.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import { call } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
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
  <Form {task} action="Change passphrase" onsubmit={change} oncancel={onclose}>
    <Field label="Current passphrase" type="password" required bind:value={old} />
    <NewPassphrase bind:value={next} />
  </Form>
</Sheet>
