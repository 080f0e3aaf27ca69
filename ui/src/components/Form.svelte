<!-- A sheet's form: its fields, how its task is going, and its two buttons. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { submit } from "../lib/input";
  import type { Task } from "../lib/task.svelte";
  import TaskStatus from "./TaskStatus.svelte";

  /** `action` is the words on the button that sends it. */
  type Props = {
    task: Task;
    action: string;
    doing?: string;
    onsubmit: () => unknown;
    oncancel: () => void;
    children: Snippet;
  };
  const { task, action, doing, onsubmit, oncancel, children }: Props = $props();
</script>

<form class="stack" onsubmit={submit(onsubmit)}>
  {@render children()}
  <TaskStatus {task} {doing} />
  <div class="row end">
    <button type="button" class="button" onclick={oncancel}>Cancel</button>
    <button class="button primary" disabled={task.busy}>{action}</button>
  </div>
</form>
