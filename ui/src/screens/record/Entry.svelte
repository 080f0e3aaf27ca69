<script lang="ts">
  import Markdown from "../../components/Markdown.svelte";
  import Menu from "../../components/Menu.svelte";
  import { clock } from "../../lib/format";
  import { getSession } from "../../lib/session.svelte";
  import type { LogRow } from "../../lib/types";
  import { eraseAction, misfiledAction } from "../memory/actions";

  const { row }: { row: LogRow } = $props();
  const session = getSession();

  const LONG = 400;
  let raw = $state(false);
  let whole = $state(false);
  const long = $derived(row.kind === "transcript" && row.texts.join("").length > LONG);
</script>

<li class="row top">
  <time class="small muted" datetime={row.time}>{clock(row.time)}</time>
  <div class="grow stack tight">
    <p>
      {row.sentence}
      {#if row.erased}<span class="tag bad">Erased</span>{/if}
    </p>
    {#if row.kind === "transcript" && row.texts.length}
      <div class="quote stack tight">
        <p class="label">You</p>
        <p class={["written", { clamp: long && !whole }]} dir="auto">{row.texts[0]}</p>
        <p class="label">The model</p>
        {#if long && !whole}<p class="clamp" dir="auto">{row.texts[1]?.slice(0, 2 * LONG)}</p>{:else}<Markdown
            source={row.texts[1] ?? ""}
          />{/if}
        {#if long}<button class="link small" aria-expanded={whole} onclick={() => (whole = !whole)}>
            {whole ? "Show less" : "Read the whole turn"}
          </button>{/if}
      </div>
    {:else if row.texts.length}
      <div class="quote">
        {#each row.texts as text, index (index)}<p class={["written", { muted: index > 0 }]} dir="auto">
            {text}
          </p>{/each}
      </div>
    {/if}
    {#if raw}<pre>{row.raw}</pre>{/if}
  </div>
  <span class="number small muted"><span class="unseen">Entry</span> {row.number}</span>
  <Menu
    label="More about entry {row.number}"
    actions={() => [
      { label: raw ? "Hide technical details" : "Show technical details", run: () => (raw = !raw) },
      row.erasable && misfiledAction(session, row.number),
      row.erasable && eraseAction(session, row.number),
    ]}
  />
</li>

<style>
  li {
    padding: 7px 10px 7px 16px;
    font-size: 13.5px;
  }
  time,
  .number {
    flex: none;
    padding-top: 4px;
    font-variant-numeric: tabular-nums;
  }
  .grow {
    padding: 3px 0;
  }
  .quote {
    padding-left: 12px;
    border-left: 2px solid var(--tint-line);
  }
</style>
