<!-- A scrolling column with a heading. `level` is 1 where no band stands above it. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  type Props = { title: string; lead?: string; level?: 1 | 2; actions?: Snippet; children: Snippet };
  const { title, lead, level = 2, actions, children }: Props = $props();

  // A shortcut can take away the screen that had the focus. Tab then goes on from here, not from nowhere.
  const catchFocus = (heading: HTMLElement) =>
    queueMicrotask(() => document.activeElement === document.body && heading.focus());
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what can take the focus) -->
<section class="scroll grow" aria-label={title} tabindex="0">
  <div class="column stack">
    <div class="heading row wrap">
      <div class="grow">
        <svelte:element this={`h${level}`} class="title" tabindex="-1" {@attach catchFocus}>
          {title}
        </svelte:element>
        {#if lead}<p class="muted">{lead}</p>{/if}
      </div>
      {#if actions}<div class="row wrap">{@render actions()}</div>{/if}
    </div>
    {@render children()}
  </div>
</section>

<style>
  .column {
    max-width: calc(var(--column) + 2 * var(--gutter));
    margin: 0 auto;
    padding: var(--gutter) var(--gutter) 56px;
  }
  .heading {
    align-items: flex-start;
    margin-bottom: 4px;
  }
  .heading > .grow {
    flex-basis: 280px;
  }
  p {
    margin: 4px 12px 0 0;
  }
</style>
