<!-- One proposal, as a row. Nothing here saves: only the native dialog can. -->
<script lang="ts">
  import Beside from "../../components/Beside.svelte";
  import { Check, PenLine, TriangleAlert, X } from "../../lib/icons";
  import { isOpen } from "../../lib/proposals.svelte";
  import { getSession } from "../../lib/session.svelte";
  import { sentence } from "../../lib/text";
  import type { Card } from "../../lib/types";
  import { ANCHOR, SCOPES } from "../../lib/words";
  import SpotLink from "../documents/SpotLink.svelte";
  import CardDeadlines from "./CardDeadlines.svelte";

  const { card }: { card: Card } = $props();
  const session = getSession();
  const { proposals } = session.conversation;
  const id = $props.id();

  const OUTCOMES = {
    saved: "Saved",
    declined: "Declined",
    known: "Already in memory",
    outdated: "Replaced by a newer one",
    refused: "Not stored",
  };
  const { input, status } = $derived(card);
  const open = $derived(isOpen(card));
  const text = $derived(input.kind === "state" ? input.summary : input.text);
  const noun = $derived(input.kind === "state" ? "status update" : input.anchor ? "anchor" : "note");
  /** An ordinary note goes without. */
  const kind = $derived.by(() => {
    if (input.kind === "state") return "Status";
    const isAnchor = input.anchor || (card.similar?.anchor && !input.keep_both);
    return isAnchor ? "Anchor" : input.scope === "project" ? undefined : SCOPES[input.scope];
  });
  const cause = $derived(status.is === "refused" ? status.cause : undefined);
  const mendable = $derived(cause === "secret" || cause === "sensitive");
  const barred = $derived(cause === "sensitive" && !session.row.allow_sensitive);
  const warnings = $derived(status.is === "refused" ? [status.why, ...card.flags] : open ? card.flags : []);

  const edit = () => (session.editing = { title: `Edit this ${noun}`, input, card: card.id });
</script>

<li class={{ proposal: open }}>
  <span class="mark">
    {#if open}
      <input
        {id}
        type="checkbox"
        aria-label={input.kind === "state" ? text : undefined}
        aria-describedby={warnings.length ? `${id}-warnings` : undefined}
        disabled={!session.writable}
        bind:checked={() => proposals.isTicked(card), (on) => proposals.tick(card, on)}
      />
    {:else if status.is === "saved"}
      <Check />
    {/if}
  </span>
  <div class="words grow">
    {#if !open}
      <p id="{id}-text" class={{ muted: status.is !== "saved" }} dir="auto">{text}</p>
    {:else if input.kind === "state"}
      <div id="{id}-text" class="stack tight"><CardDeadlines {card} /></div>
    {:else}
      <label id="{id}-text" for={id} class="written" dir="auto">{text}</label>
      {#if card.similar}
        <Beside
          similar={card.similar}
          bind:keepBoth={() => input.keep_both, (keep) => proposals.keepBoth(card, keep)}
        />
      {/if}
      {#if card.source?.is === "document"}
        <p class="small"><SpotLink spot={card.source.spot} label={input.reason ?? card.source.name} /></p>
      {:else if input.reason}<p class="small muted">Why: <bdi>{input.reason}</bdi></p>{/if}
      <CardDeadlines {card} />
    {/if}
    <div id="{id}-warnings">
      {#each warnings as warning, index (index)}
        <p class="flag row small"><TriangleAlert /><span>{sentence(warning)}</span></p>
      {/each}
    </div>
    {#if mendable && session.writable}
      <button class="link small" onclick={() => proposals.reconsider(card, barred)}>
        {cause === "secret" ? "Save without the secret…" : barred ? "Allow for this engagement…" : "Save…"}
      </button>
    {/if}
  </div>
  <div class="tools row">
    {#if status.is !== "waiting" && status.is !== "suggested"}
      <span class={["tag", status.is === "saved" ? "good" : cause ? "bad" : "plain"]}>
        {OUTCOMES[status.is]}
      </span>
    {:else if kind}
      <span
        class="tag {kind === SCOPES.permanent ? 'accent' : 'plain'}"
        title={kind === "Anchor" ? ANCHOR : undefined}
      >
        {kind}
      </span>
    {/if}
    {#if session.writable}
      {#if status.is === "declined"}
        <button
          class="button quiet small"
          aria-describedby="{id}-text"
          onclick={() => proposals.reconsider(card)}
        >
          Reconsider…
        </button>
      {/if}
      {#if open || mendable}{@render tool("Edit", PenLine, edit)}{/if}
      {#if open}{@render tool("Dismiss", X, () => proposals.dismiss([card]))}{/if}
    {/if}
  </div>
</li>

{#snippet tool(name: string, Icon: typeof X, onclick: () => unknown)}
  <button
    class="button quiet small icon"
    title={name}
    aria-label={name}
    aria-describedby="{id}-text"
    {onclick}
  >
    <Icon />
  </button>
{/snippet}

<style>
  li {
    display: flex;
    align-items: flex-start;
    gap: 9px;
    padding: 1px 4px 1px 12px;
    font-size: 13.5px;
  }
  .mark,
  .tools {
    flex: none;
    height: 29px;
  }
  .mark {
    display: grid;
    place-items: center;
    width: 16px;
    color: var(--good);
  }
  .words {
    padding-block: 4px;
  }
  label {
    display: block;
  }
  .flag {
    align-items: flex-start;
    gap: 6px;
    color: var(--caution);
  }
  .flag > :global(.lucide) {
    margin-top: 2px;
  }
  .tools {
    gap: 0;
  }
  .tag {
    margin-inline-end: 4px;
  }
</style>
