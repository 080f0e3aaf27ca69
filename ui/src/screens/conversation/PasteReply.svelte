<script lang="ts">
  import { tick } from "svelte";
  import Field from "../../components/Field.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { submit } from "../../lib/input";
  import { getSession } from "../../lib/session.svelte";
  import { Task } from "../../lib/task.svelte";

  const session = getSession();
  const { conversation } = session;
  const onclose = () => session.closeSheet();
  const task = new Task();
  let reply = $state(session.pasting ?? "");

  $effect(() => session.keep({ pasting: reply }));

  const read = () =>
    task.run(async () => {
      const began = performance.now();
      const turn = await conversation.pasteReply(reply);
      onclose();
      await tick();
      conversation.offerReview(turn, began);
    });
</script>

<Sheet
  title="Paste a reply"
  lead="Copy the whole reply from your chat site. It is checked like any other, and nothing is remembered until you say yes."
  {onclose}
>
  <form class="stack" onsubmit={submit(read)}>
    <Field label="The model’s reply" rows={10} required bind:value={reply} />
    <TaskStatus {task} />
    <div class="row end">
      <button type="button" class="button" onclick={onclose}>Cancel</button>
      <button class="button primary" disabled={task.busy}>Add to the conversation</button>
    </div>
  </form>
</Sheet>
