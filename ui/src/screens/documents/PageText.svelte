<!-- A page's text, with its tables and its marked and struck parts. -->
<script lang="ts">
  import { reveal } from "../../lib/input";
  import { layOut, type Written } from "./layout";
  import type { Part } from "./passages";

  const { parts }: { parts: Part[] } = $props();
  const showPassage = (paper: HTMLElement) => reveal(paper.querySelector("mark") ?? paper);
</script>

{#snippet struckOrNot(runs: Written[number]["runs"])}
  {#each runs as { text, struck }, index (index)}{#if struck}<s>{text}</s>{:else}{text}{/if}{/each}
{/snippet}

{#snippet written(stretches: Written)}
  {#each stretches as { runs, marked }, index (index)}{#if marked}<mark>
        {@render struckOrNot(runs)}
      </mark>{:else}{@render struckOrNot(runs)}{/if}{/each}
{/snippet}

{#key parts}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what can take the focus) -->
  <section class="paper scroll" aria-label="Text of the page" tabindex="0" {@attach showPassage}>
    {#each layOut(parts) as block, index (index)}
      {#if "rows" in block}
        <table dir="auto">
          <tbody>
            {#each block.rows as { cells, isHeader }, index (index)}
              <tr>
                {#each cells as cell, index (index)}
                  <svelte:element this={isHeader ? "th" : "td"}>{@render written(cell)}</svelte:element>
                {/each}
              </tr>
            {/each}
          </tbody>
        </table>
      {:else}
        <p class="written" dir="auto">{@render written(block.text)}</p>
      {/if}
    {/each}
    {#if !parts.some(({ text }) => text.trim())}<p class="muted">This page has no text.</p>{/if}
  </section>
{/key}

<style>
  section {
    padding: 24px max(20px, 9%);
    font-size: var(--text-reading);
    line-height: 1.65;
  }
  table {
    margin-block: 0.8em;
    border-collapse: collapse;
    font-size: 0.92em;
    font-variant-numeric: tabular-nums;
    overflow-wrap: normal;
  }
  th,
  td {
    padding: 4px 10px;
    border: 1px solid var(--line);
    text-align: start;
    vertical-align: top;
  }
  /* A struck figure must not pass for the start of the next. */
  s {
    margin-inline-end: 0.15em;
    text-decoration-thickness: 2px;
  }
  mark {
    scroll-margin: 80px;
  }
</style>
