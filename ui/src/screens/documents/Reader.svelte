<!-- A document, a page at a time, as it looks or as text, with the cited passages marked. -->
<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Notice from "../../components/Notice.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import { call } from "../../lib/api";
  import { day, size } from "../../lib/format";
  import { ChevronLeft, ChevronRight, Download } from "../../lib/icons";
  import { unassisted } from "../../lib/input";
  import { Loaded } from "../../lib/load.svelte";
  import { getSession, type Reading } from "../../lib/session.svelte";
  import PageOriginal from "./PageOriginal.svelte";
  import PageText from "./PageText.svelte";
  import { markPassages } from "./passages";

  const { reading }: { reading: Reading } = $props();
  const session = getSession();
  let page = $derived(reading.page);
  let view = $state<"original" | "text">("original");

  const documents = new Loaded(() => call("documents", { session: session.id }));
  const file = $derived(documents.value?.find(({ id }) => id === reading.document));
  const content = new Loaded(async () => {
    const [shown, passages] = [page, page === reading.page ? reading.passages : []];
    const text = await call("document_page", { session: session.id, document: reading.document, page });
    const { parts, missing } = markPassages(text, passages);
    return { shown, parts, missing, found: parts.flatMap(({ text, marked }) => (marked ? text : [])) };
  });

  function turnTo(wanted: number) {
    if (file && Number.isInteger(wanted)) page = Math.max(1, Math.min(file.pages, wanted));
  }

  function goToTyped(field: HTMLInputElement) {
    turnTo(Number(field.value));
    field.value = String(page);
  }

  const saveCopy = () =>
    session.act(call("save_document", { session: session.id, document: reading.document }), "Copy saved.");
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
      <span class="grow small muted">
        {#if file.recognised.includes(page)}Scanned. Check names and figures against the original.{/if}
      </span>
      {#if file.drawable}
        <Segmented label="Show" bind:value={view} options={{ original: "Original", text: "Text" }} />
      {/if}
      <button class="button small" onclick={saveCopy}><Download />Save a copy…</button>
    </div>
    {#each file.gaps as gap, index (index)}<Notice tone="caution"><bdi>{gap}</bdi></Notice>{/each}
  {/if}
  <div class="view stack">
    <Await data={content}>
      {#snippet children({ shown, parts, missing, found })}
        {#each missing as passage, index (index)}
          <Notice><strong>The passage:</strong> <bdi class="written">{passage}</bdi></Notice>
        {/each}
        {#if file?.drawable && view === "original"}
          <PageOriginal
            document={file.id}
            page={shown}
            passages={found}
            isScan={file.recognised.includes(shown)}
          />
        {:else if !documents.busy}
          <PageText {parts} />
        {/if}
      {/snippet}
    </Await>
  </div>
  {#if file}
    <details class="small muted">
      <summary>Details</summary>
      <p>
        {size(file.bytes)}, added {day(file.time)}. Checksum of the original file (SHA-256):
        <code>{file.sha256}</code>
      </p>
    </details>
  {/if}
</Sheet>

<style>
  .pager {
    --control: 27px;
    flex-wrap: wrap;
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
  .view {
    flex: none;
    height: 62vh;
    min-height: 120px;
  }
  .view :global(.paper) {
    flex: 1;
    min-height: 80px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--page);
  }
</style>
