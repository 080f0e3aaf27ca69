<script lang="ts">
  import Field from "../../components/Field.svelte";
  import Gate from "../../components/Gate.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { submit } from "../../lib/input";
  import { Task } from "../../lib/task.svelte";
  import type { Profession } from "../../lib/types";
  import { PROFESSIONS } from "../../lib/words";

  const { step, ondone }: { step: string; ondone: () => void } = $props();

  const task = new Task();
  let name = $state("");
  let profession = $state<Profession>("other");

  const save = () =>
    task.run(async () => {
      await call("set_settings", {
        settings: { ...(await call("settings")), name: name.trim(), profession },
      });
      ondone();
    });
</script>

<Gate {step} title="About you" lead="This stays on your computer.">
  <form class="stack" onsubmit={submit(save)}>
    <Field
      label="Your name"
      hint="Printed on reports as the person who prepared them."
      focused
      bind:value={name}
    />
    <fieldset class="stack tight">
      <legend class="legend">Your profession</legend>
      <div class="pair">
        {#each Object.entries(PROFESSIONS) as [value, label] (value)}
          <label class="card check">
            <input type="radio" name="profession" {value} bind:group={profession} />{label}
          </label>
        {/each}
      </div>
      <p class="small muted">Presets what new engagements keep, and for how long.</p>
    </fieldset>
    <TaskStatus {task} />
    <button class="button primary large" disabled={task.busy}>Continue</button>
  </form>
</Gate>

<style>
  .pair {
    gap: 8px;
    margin-top: 5px;
  }
  .card {
    padding: 10px 12px;
    border-radius: 9px;
  }
</style>
