<!-- A proposal or a suggestion. Its buttons only ask for the native dialog. -->
<script lang="ts">
  import StateView from "../../components/StateView.svelte";
  import { Anchor, Check, Flag, Plus, StickyNote, TriangleAlert, X } from "../../lib/icons";
  import { getSession } from "../../lib/session.svelte";
  import { sentence } from "../../lib/text";
  import type { Card } from "../../lib/types";
  import { SCOPES } from "../../lib/words";

  const { card }: { card: Card } = $props();
  const session = getSession();
  const { conversation } = session;

  const OUTCOMES = {
    saved: "Saved",
    declined: "Declined",
    known: "Already in memory",
    outdated: "Replaced by a newer one",
  };
  const { input, status } = $derived(card);
  const text = $derived(input.kind === "state" ? input.summary : input.text);
  const noun = $derived(input.kind === "state" ? "status update" : input.anchor ? "anchor" : "note");
  const Icon = $derived(input.kind === "state" ? Flag : input.anchor ? Anchor : StickyNote);
  const cause = $derived(status.is === "refused" ? status.cause : undefined);
  const savable = $derived(!cause || cause === "secret" || cause === "sensitive");

  const save = () => conversation.saveCard(card.id, cause === "sensitive" && !session.row.allow_sensitive);
  const decline = () => conversation.declineCard(card.id);
  const edit = () => (session.editing = { title: `Edit this ${noun}`, input, card: card.id });
</script>

{#if status.is === "suggested"}
  <li class="suggestion row wrap">
    <p class="grow muted" dir="auto">{text}</p>
    <div class="tools row">
      <button class="button small" onclick={save}><Plus />Remember this</button>
      <button class="button quiet small" onclick={edit}>Edit</button>
      <button class="button quiet small icon" aria-label="Dismiss this suggestion" onclick={decline}>
        <X />
      </button>
    </div>
  </li>
{:else if status.is === "waiting" || status.is === "refused"}
  <li class="proposal card stack tight">
    <p class="row wrap small">
      <Icon />
      <strong class="grow">
        {card.update || card.was
          ? `Proposed change to ${noun === "anchor" ? "an" : "a"} ${noun}`
          : `Proposed ${noun}`}
      </strong>
      {#if input.kind === "note" && !input.anchor}<span
          class="tag {input.scope === 'permanent' ? 'accent' : 'plain'}"
        >
          {SCOPES[input.scope]}
        </span>{/if}
      {#if cause}<span class="tag bad">Not stored</span>{/if}
    </p>
    {#if input.kind === "state"}
      <StateView state={input} />
    {:else}
      {#if card.was}<p dir="auto"><span class="unseen">In place of:</span><del>{card.was}</del></p>{/if}
      <p class="written" dir="auto">{text}</p>
      {#if input.reason}<p class="small muted">Why: <bdi>{input.reason}</bdi></p>{/if}
    {/if}
    {#each status.is === "refused" ? [status.why, ...card.flags] : card.flags as flag, index (index)}
      <p class="flag row small"><TriangleAlert /><span>{sentence(flag)}</span></p>
    {/each}
    {#if savable}
      <div class="buttons row wrap">
        <button class="button small" onclick={save}>
          {cause === "secret"
            ? "Save without the secret…"
            : cause && !session.row.allow_sensitive
              ? "Allow for this engagement…"
              : "Save…"}
        </button>
        <button class="button quiet small" onclick={edit}>Edit</button>
        {#if !cause}<button class="button quiet small" onclick={decline}>Decline</button>{/if}
      </div>
    {/if}
  </li>
{:else}
  <li class="settled row">
    <Icon />
    <span class="unseen">{noun}:</span>
    <p class={["grow", { muted: status.is !== "saved" }]} dir="auto">{text}</p>
    <span class="tag {status.is === 'saved' ? 'good' : 'plain'}">
      {#if status.is === "saved"}<Check />{/if}{OUTCOMES[status.is]}
    </span>
  </li>
{/if}

<style>
  .proposal {
    padding: 12px 14px;
    border-color: var(--tint-line);
  }
  .proposal > p:first-child {
    gap: 6px;
    color: var(--tint-text);
  }
  .flag {
    align-items: flex-start;
    gap: 6px;
    color: var(--caution);
  }
  .flag > :global(.lucide) {
    margin-top: 2px;
  }
  .buttons {
    gap: 4px;
    margin-top: 4px;
  }
  .tools {
    gap: 2px;
  }
  .suggestion,
  .settled {
    padding: 7px 8px 7px 12px;
    border: 1px solid var(--line);
    border-radius: 9px;
    font-size: 13.5px;
  }
  .suggestion {
    border: 1px dashed var(--line-strong);
  }
  .settled > :global(.lucide) {
    width: 14px;
    color: var(--muted);
  }
</style>
