<!-- Where the work stands: its summary, next steps, blockers and deadline. -->
<script lang="ts">
  import { day, fromToday, toDate } from "../lib/format";
  import type { State } from "../lib/types";

  const { state }: { state: State } = $props();
  const lists = $derived(
    Object.entries({ "Next steps": state.next_steps, Blockers: state.blockers }).filter(
      ([, items]) => items.length,
    ),
  );
  const written = (deadline: string) =>
    /^\d{4}-\d\d-\d\d$/.test(deadline) && toDate(deadline).getDate() === Number(deadline.slice(8))
      ? `${day(deadline)} (${fromToday(deadline)})`
      : deadline;
</script>

<p class="written" dir="auto">{state.summary}</p>
{#if lists.length || state.deadline}
  <dl>
    {#each lists as [name, items] (name)}
      <div>
        <dt class="label">{name}</dt>
        <dd>
          <ul class="bullets">
            {#each items as item, index (index)}<li dir="auto">{item}</li>{/each}
          </ul>
        </dd>
      </div>
    {/each}
    {#if state.deadline}
      <div>
        <dt class="label">Deadline</dt>
        <dd dir="auto">{written(state.deadline)}</dd>
      </div>
    {/if}
  </dl>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(190px, 1fr));
    gap: 10px 20px;
  }
  dt {
    margin-bottom: 2px;
  }
</style>
