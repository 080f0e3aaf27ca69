<script lang="ts">
  import Notice from "../../components/Notice.svelte";
  import Page from "../../components/Page.svelte";
  import Setting from "../../components/Setting.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { number } from "../../lib/format";
  import { ownTask } from "../../lib/task.svelte";
  import type { ModelStatus, ModelTrial } from "../../lib/types";
  import { LOCAL_PROGRAM_WARNING, TRIAL_WARNING, whereabouts } from "../../lib/words";
  import { workspace } from "../../lib/workspace.svelte";
  import ContextSize from "./ContextSize.svelte";
  import ModelPicker from "./ModelPicker.svelte";
  import ProxySetting from "./ProxySetting.svelte";
  import Threads from "./Threads.svelte";

  const task = ownTask();
  const model = $derived(workspace.model);
  let tried = $state.raw<{ model?: ModelStatus; trial: ModelTrial }>();

  const test = () => task.runJob(async (job) => (tried = { model, trial: await call("try_model", { job }) }));
</script>

<Page
  title="Model"
  lead="One choice for all engagements. Each is only ever given its own memory and your preferences."
>
  {#if model?.assistant?.mode === "model"}
    <div class="list">
      <Setting
        label={model.name}
        hint="In use · {whereabouts(model)}{model.place?.at === 'local_program'
          ? `, ${model.place.host}`
          : ''}"
      >
        <button class="button" disabled={task.busy} onclick={test}>Test this model</button>
      </Setting>
      {#if tried?.model === model && !task.busy}
        {const { first_token_seconds, tokens_per_second, checks } = $derived(tried.trial)}
        <div class="stack tight" role="status">
          <p>
            On a few invented turns, it began to answer after <strong>
              {number(first_token_seconds)} seconds
            </strong>
            and wrote <strong>{number(tokens_per_second)} tokens a second</strong>. A token is most of a word.
          </p>
          {#each checks as { what, passed }, index (index)}
            <p class="row">
              <span class="tag {passed ? 'good' : 'bad'}">{passed ? "Passed" : "Failed"}</span>{what}
            </p>
          {/each}
        </div>
      {/if}
      <ContextSize {task} />
      {#if model.assistant.choice.kind === "file"}<Threads />{/if}
    </div>
    <TaskStatus {task} doing="Testing the model" />
    {#if model.trial}<Notice tone="caution">{TRIAL_WARNING}</Notice>{/if}
    {#if model.place?.at === "local_program"}<Notice>{LOCAL_PROGRAM_WARNING}</Notice>{/if}
    {#if model.place?.at === "remote"}<Notice>
        This model runs on another computer. You are asked before each engagement is first sent there.
      </Notice>{/if}
  {:else if model}
    <Notice>
      {model.assistant ? `In use: ${whereabouts(model).toLowerCase()}.` : "No model has been chosen yet."}
    </Notice>
  {/if}
  <h3 class="label">Ways to work</h3>
  <ModelPicker onchosen={() => app.say("Your choice is now in use.")} />
  <ProxySetting />
</Page>

<style>
  h3 {
    margin: 8px 0 -8px;
  }
</style>
