<!-- What the model remembers, beside the conversation. -->
<script lang="ts">
  import StateView from "../../components/StateView.svelte";
  import { count } from "../../lib/format";
  import { Anchor, Plus } from "../../lib/icons";
  import { getSession } from "../../lib/session.svelte";
  import type { Overview } from "../../lib/types";
  import { SCOPES } from "../../lib/words";
  import Tasks from "./Tasks.svelte";

  /** `withState` is for when the head of the conversation has scrolled away. */
  const { overview, withState }: { overview: Overview; withState: boolean } = $props();
  const session = getSession();
</script>

{#snippet heading(title: string, add: string, anchor: boolean)}
  <div class="row">
    <h2 class="label grow">{title}</h2>
    {#if session.writable}
      <button
        class="button quiet small icon"
        aria-label={add}
        title={add}
        onclick={() => session.compose(anchor)}
      >
        <Plus />
      </button>
    {/if}
  </div>
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what can take the focus) -->
<section class="memory scroll stack" aria-label="Live memory" tabindex="0">
  <div class="stack tight">
    {@render heading("Anchors", "Add an anchor", true)}
    {#if overview.anchors.length}
      <ul class="stack tight">
        {#each overview.anchors as anchor (anchor.id)}
          <li class="anchor card row top">
            <Anchor />
            <p class="grow" dir="auto">{anchor.text}</p>
          </li>
        {/each}
      </ul>
    {:else}
      <p class="muted">An anchor is a fact or rule that the model is given with every message. None yet.</p>
    {/if}
  </div>

  {#if withState && overview.state}
    <div class="stack tight">
      <h2 class="label">Status</h2>
      <StateView state={overview.state} />
    </div>
  {/if}

  {#if withState}<Tasks tasks={overview.tasks} />{/if}

  <div class="stack tight">
    {@render heading("Latest notes", "Add a note", false)}
    {#if overview.notes.length}
      <ul>
        {#each overview.notes as note (note.id)}
          <li class="note">
            <p class="clamp" dir="auto">{note.text}</p>
            {#if note.scope !== "project"}<span class="small muted">{SCOPES[note.scope]}</span>{/if}
          </li>
        {/each}
      </ul>
    {:else}
      <p class="muted">Notes that you approve appear here.</p>
    {/if}
    {#if overview.note_count > overview.notes.length}
      <button class="link" onclick={() => (session.tab = "memory")}>
        See all {count(overview.note_count, "note")}
      </button>
    {/if}
    {#if overview.temporary_count && session.writable}
      <button
        class="button small"
        title="Drops {count(overview.temporary_count, 'temporary note')}"
        onclick={() => session.markStepDone()}
      >
        Mark the step done
      </button>
    {/if}
  </div>
</section>

<style>
  .memory {
    flex: none;
    gap: 20px;
    width: clamp(250px, 22vw, 340px);
    padding: 16px 16px 24px;
    border-left: 1px solid var(--line);
    font-size: 13px;
  }
  .anchor {
    gap: 8px;
    padding: 8px 10px;
    border-radius: 9px;
  }
  .anchor > :global(.lucide) {
    width: 13px;
    margin-top: 2px;
    color: var(--tint-mark);
  }
  .note {
    padding-bottom: 8px;
  }
  .note + .note {
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }
</style>
