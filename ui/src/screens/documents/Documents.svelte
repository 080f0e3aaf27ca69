<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Empty from "../../components/Empty.svelte";
  import Gradual from "../../components/Gradual.svelte";
  import Marked from "../../components/Marked.svelte";
  import Menu from "../../components/Menu.svelte";
  import Page from "../../components/Page.svelte";
  import Search from "../../components/Search.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { count, day, size } from "../../lib/format";
  import { FileText, Plus } from "../../lib/icons";
  import { Loaded } from "../../lib/load.svelte";
  import { getSession } from "../../lib/session.svelte";
  import { eraseAction, misfiledAction } from "../memory/actions";
  import Found from "../memory/Found.svelte";
  import AddedReport from "./AddedReport.svelte";
  import CompareDocuments from "./CompareDocuments.svelte";
  import KeyFacts from "./KeyFacts.svelte";
  import Timeline from "./Timeline.svelte";

  const session = getSession();
  const documents = new Loaded(
    () => call("documents", { session: session.id }),
    () => session.revision,
  );
  let keyFacts: KeyFacts;
  let text = $state("");
  let view = $state<"files" | "timeline" | "compare">("files");
  /** The document that a comparison opens on. */
  let comparing = $state<number>();

  const read = (document: number, page = 1, passages: string[] = []) =>
    (session.reading = { document, page, passages });
</script>

<Page
  title="Documents"
  lead="Encrypted in this engagement’s vault. The model can look them up and cite the passage."
>
  {#snippet actions()}
    {#if session.writable}
      <button class="button" disabled={session.adding.busy} onclick={() => session.addDocuments("folder")}>
        Add a folder…
      </button>
      <button class="button primary" disabled={session.adding.busy} onclick={() => session.addDocuments()}>
        <Plus />Add documents…
      </button>
    {/if}
  {/snippet}

  <TaskStatus task={session.adding} doing="Adding documents" />
  {#if session.added.length}<AddedReport />{/if}
  <KeyFacts bind:this={keyFacts} />

  <Await data={documents}>
    {#snippet children(rows)}
      {#if !rows.length}
        <div class="drop">
          <Empty
            icon={FileText}
            title="No documents yet"
            text="Drop files, a folder or a zip on this window: PDF, Office files, scans, emails or plain text."
          />
        </div>
      {:else}
        <div class="row wrap">
          <Segmented
            label="View"
            options={{ files: "Files", timeline: "Timeline", compare: "Compare" }}
            bind:value={view}
          />
          {#if view !== "compare"}
            <Search
              label={view === "files" ? "Search inside documents" : "Search the timeline"}
              bind:value={text}
            />
          {/if}
        </div>
        {#if view === "compare"}
          <CompareDocuments documents={rows} first={comparing} />
        {:else if view === "timeline"}
          <Timeline filter={text} />
        {:else if text}
          <Found {text} kinds={["document"]}>
            {#snippet row(hit)}
              <li>
                <button class="link" onclick={() => read(hit.id, hit.page ?? 1, [hit.text])}>
                  <bdi>{hit.document}</bdi>, page {hit.page}
                </button>
                {#if hit.heading}<span class="small muted">· <bdi>{hit.heading}</bdi></span>{/if}
                <p dir="auto"><Marked stretches={hit.marked} /></p>
              </li>
            {/snippet}
          </Found>
        {:else}
          <Gradual items={rows}>
            {#snippet children(shown)}
              <ul class="list" aria-label="Documents">
                {#each shown as { id, name, pages, bytes, time, gaps, recognised, parent } (id)}
                  {const message = $derived(parent && rows.find((row) => row.id === parent))}
                  <li class="file row">
                    <span class="badge plain"><FileText /></span>
                    <div class="grow">
                      <button class="name link" dir="auto" onclick={() => read(id)}>{name}</button>
                      <p class="small muted">
                        {count(pages, "page")}{recognised.length ? ", scanned" : ""} · {size(bytes)} · added {day(
                          time,
                        )}
                        {#if message}· attached to <bdi>{message.name}</bdi>{/if}
                      </p>
                      {#each gaps as gap, index (index)}<p class="gap small" dir="auto">{gap}</p>{/each}
                    </div>
                    <Menu
                      label="More about {name}"
                      actions={() => [
                        { label: "Read", run: () => read(id) },
                        session.writable && { label: "Find the key facts", run: () => keyFacts.find(id) },
                        rows.length > 1 && {
                          label: "Compare with another",
                          run: () => ([comparing, view] = [id, "compare"]),
                        },
                        {
                          label: "Save a copy…",
                          run: () =>
                            session.act(
                              call("save_document", { session: session.id, document: id }),
                              "Copy saved.",
                            ),
                        },
                        misfiledAction(session, id),
                        eraseAction(session, id, "Remove for good…"),
                      ]}
                    />
                  </li>
                {/each}
              </ul>
            {/snippet}
          </Gradual>
        {/if}
      {/if}
    {/snippet}
  </Await>
</Page>

<style>
  .drop {
    padding: 16px;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius-large);
  }
  .file {
    gap: 12px;
    padding-block: 10px;
  }
  .gap {
    color: var(--caution);
  }
  .name {
    color: inherit;
  }
</style>
