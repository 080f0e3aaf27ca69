<!-- A difference between two sets of anchors, as a redline or side by side. -->
<script lang="ts">
  import Gradual from "../../components/Gradual.svelte";
  import Redline from "../../components/Redline.svelte";
  import type { AnchorHistory, Diff, Piece } from "../../lib/types";
  import { origin } from "../../lib/words";

  /** With `histories`, each change says who proposed it, when and why. */
  const { diff, histories, sides }: { diff: Diff; histories?: AnchorHistory[]; sides?: boolean } = $props();

  type Row = { word: string; tone: string; pieces: Piece[]; now?: string };
  const rows: Row[] = $derived([
    ...diff.changed.map(({ now, redline }): Row => ({
      word: "Changed",
      tone: "caution",
      pieces: redline,
      now,
    })),
    ...diff.added.map((text): Row => ({
      word: "Added",
      tone: "good",
      pieces: [{ op: "added", text }],
      now: text,
    })),
    ...diff.retired.map((text): Row => ({ word: "Retired", tone: "bad", pieces: [{ op: "removed", text }] })),
  ]);

  const notes = $derived(histories?.flatMap(({ versions }) => versions.map(({ note }) => note)) ?? []);

  /** A difference holds only text. If two versions read alike, neither is named, rather than the wrong one. */
  function source(text?: string) {
    const alike = notes.filter((note) => note.text === text);
    return alike.length === 1 ? alike[0] : undefined;
  }
</script>

{#if sides}<p class="heads sides label" aria-hidden="true"><span>Before</span><span>After</span></p>{/if}
<Gradual items={rows}>
  {#snippet children(shown)}
    <ul class={{ full: histories }}>
      {#each shown as { word, tone, pieces, now }, index (index)}
        {const note = $derived(source(now))}
        <li>
          <span class="tag {tone}">{word}</span>
          <div class="stack tight">
            {#if sides}
              <div class="sides">
                <div><span class="unseen">Before:</span><Redline {pieces} without="added" /></div>
                <div><span class="unseen">After:</span><Redline {pieces} without="removed" /></div>
              </div>
            {:else}
              <Redline {pieces} />
            {/if}
            {#if note}
              <p class={["small muted", { after: sides }]}>
                {origin(note)}{#if note.reason}<br />Why: <bdi>{note.reason}</bdi>{/if}
              </p>
            {/if}
          </div>
        </li>
      {/each}
    </ul>
  {/snippet}
</Gradual>

<style>
  li {
    display: grid;
    grid-template-columns: 68px minmax(0, 1fr);
    gap: 12px;
    align-items: start;
  }
  li + li {
    margin-top: 8px;
  }
  .full li + li {
    margin-top: 14px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
  .tag {
    justify-content: center;
    margin-top: 1px;
  }
  .sides {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 14px;
  }
  .sides > :last-child {
    padding-left: 14px;
  }
  div.sides > :last-child {
    box-shadow: -1px 0 var(--line);
  }
  .after {
    padding-left: calc(50% + 21px);
  }
  .heads {
    margin: 0 0 10px 80px;
  }
</style>
