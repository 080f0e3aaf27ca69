<!-- A document's text, a page at a time, with the cited passages marked. -->
<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Notice from "../../components/Notice.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import { call } from "../../lib/api";
  import { ChevronLeft, ChevronRight } from "../../lib/icons";
  import { reveal, unassisted } from "../../lib/input";
  import { Loaded } from "../../lib/load.svelte";
  import { getSession, type Reading } from "../../lib/session.svelte";
  import { markPassages } from "./passages";

  const { reading }: { reading: Reading } = $props();
  const session = getSession();
  let page = $derived(reading.page);

  const documents = new Loaded(() => call("documents", { session: session.id }));
  const file = $derived(documents.value?.find(({ id }) => id === reading.document));
  const content = new Loaded(async () => {
    const passages = page === reading.page ? reading.passages : [];
    return markPassages(
      await call("document_page", { session: session.id, document: reading.document, page }),
      passages,
    );
  });

  function turnTo(wanted: number) {
    if (file && Number.isInteger(wanted)) page = Math.max(1, Math.min(file.pages, wanted));
  }

  function goToTyped(field: HTMLInputElement) {
    turnTo(Number(field.value));
    field.value = String(page);
  }

  const showPassage = (paper: HTMLElement) => reveal(paper.querySelector("mark") ?? paper);
</script>

<Sheet wide title={file?.name ?? "Document"} onclose={() => (session.reading = undefined)}>
  {#if file}
    <div class="pager row">
      <button
        class="button small icon"
        aria-label="Previous page"
        aria-disabled={page <= 1}
        onclick={() => turnTo(page - 1)}
      >
        <ChevronLeft />
      </button>
      <label class="row">
        Page <input
          class="input"
          inputmode="numeric"
          value={page}
          {...unassisted}
          onchange={(event) => goToTyped(event.currentTarget)}
        />
      </label>
      <span class="muted">of {file.pages}</span>
      <button
        class="button small icon"
        aria-label="Next page"
        aria-disabled={page >= file.pages}
        onclick={() => turnTo(page + 1)}
      >
        <ChevronRight />
      </button>
    </div>
  {/if}
  {#if reading.cited && !reading.passages.length}
    <Notice tone="caution">
      The model cited page {reading.page}, but wasn’t given it in this conversation. Check the claim yourself.
    </Notice>
  {/if}
  <Await data={content}>
    {#snippet children({ parts, missing })}
      {#each missing as passage, index (index)}
        <Notice><strong>The passage:</strong> <bdi class="written">{passage}</bdi></Notice>
      {/each}
      {#key parts}
        <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what can take the focus) -->
        <section class="paper scroll" aria-label="Text of the page" tabindex="0" {@attach showPassage}>
          <p class="written" dir="auto">
            {#each parts as { text, marked }, index (index)}{#if marked}<mark>
                  {text}
                </mark>{:else}{text}{/if}{/each}
          </p>
          {#if !parts.some(({ text }) => text.trim())}<p class="muted">This page has no text.</p>{/if}
        </section>
      {/key}
    {/snippet}
  </Await>
  {#if file}<p class="small muted">Digest of the original file (SHA-256): <code>{file.sha256}</code></p>{/if}
</Sheet>

<style>
  .pager {
    --control: 27px;
  }
  input {
    width: 54px;
    padding-block: 2px;
    text-align: center;
  }
  [aria-disabled="true"] {
    opacity: 0.5;
    cursor: default;
  }
  .paper {
    height: 56vh;
    min-height: 120px;
    padding: 24px max(20px, 9%);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--page);
    font-size: var(--text-reading);
    line-height: 1.65;
  }
  mark {
    scroll-margin: 80px;
  }
</style>
