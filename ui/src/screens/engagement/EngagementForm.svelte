<script lang="ts">
  import type { Snippet } from "svelte";
  import Field from "../../components/Field.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { submit } from "../../lib/input";
  import { Task } from "../../lib/task.svelte";
  import type { NewSession } from "../../lib/types";
  import Rules from "./Rules.svelte";

  /** `clients` are offered while typing. `children` are further buttons. */
  type Props = { clients?: string[]; oncreated: (id: string) => unknown; children?: Snippet };
  const { clients = [], oncreated, children }: Props = $props();

  const id = $props.id();
  const task = new Task();
  let client = $state("");
  let title = $state("");
  let rules = $state<NewSession>();
  void task.run(async () => (rules = await call("session_preset")));

  const create = (rules: NewSession) =>
    task.run(async () => {
      await oncreated(
        await call("new_session", { new: { ...rules, client: client.trim(), title: title.trim() } }),
      );
    });
</script>

<form class="stack" onsubmit={submit(() => rules && create(rules))}>
  <div class="pair">
    <Field label="Client" list={client && id} required focused bind:value={client} />
    <Field label="Engagement" placeholder="Such as: Lease renewal" required bind:value={title} />
  </div>
  <!-- Offered only once something is typed: WebKit would open the whole list over the form. -->
  <datalist {id}>
    {#each clients as name (name)}<option value={name}></option>{/each}
  </datalist>
  {#if rules}
    {const chosen = $derived(rules)}
    <Rules
      {rules}
      bind:until={rules.retain_until}
      ontranscripts={(keep) => (chosen.keep_transcripts = keep)}
      onsensitive={(allow) => (chosen.allow_sensitive = allow)}
    />
  {/if}
  <TaskStatus {task} />
  <div class="row end">
    {@render children?.()}
    <button class="button primary" disabled={task.busy}>Create engagement</button>
  </div>
</form>
