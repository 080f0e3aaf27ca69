<!-- The message box. With no model, it takes notes and offers their facts. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import Notice from "../../components/Notice.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import {
    ArrowUp,
    ClipboardPaste,
    Copy,
    EyeOff,
    Paperclip,
    RotateCcw,
    Search,
    Square,
  } from "../../lib/icons";
  import { fitHeight, messageKeys, submit, unassisted } from "../../lib/input";
  import { getSession } from "../../lib/session.svelte";
  import { sentence } from "../../lib/text";
  import { TRIAL_WARNING } from "../../lib/words";
  import { workspace } from "../../lib/workspace.svelte";
  import Attachments from "./Attachments.svelte";
  import PasteReply from "./PasteReply.svelte";
  import RememberBar from "./RememberBar.svelte";
  import SavedPrompts from "./SavedPrompts.svelte";
  import { typedAt, type Typed } from "./typed";
  import Suggestions from "./Suggestions.svelte";
  import Waiting from "./Waiting.svelte";

  const PLACEHOLDERS = {
    model: "Write a message, / for a prompt, @ for a document",
    clipboard: "Write your message, then copy the briefing",
    notes_only: "Write or paste notes, and pick the facts to remember",
  };

  const session = getSession();
  const { conversation } = session;
  const mode = $derived(workspace.model?.assistant?.mode ?? "notes_only");
  const busy = $derived(conversation.pending !== undefined);
  const openedAtFirst = conversation.opened;
  let box = $state<HTMLTextAreaElement>();
  /** What the list above the box is open for. The paperclip opens it with nothing typed, and so no `start`. */
  let typed = $state.raw<Typed>();
  let suggestions = $state<Suggestions>();
  let activeOption = $state<string>();
  let writingPrompt = $state(false);

  function suggest() {
    typed = box && mode !== "notes_only" ? typedAt(box.value, box.selectionStart) : undefined;
  }

  function browse() {
    box?.focus();
    typed = typed ? undefined : { sign: "@", query: "" };
  }

  async function complete(text: string) {
    const [was, { draft }] = [typed, conversation];
    typed = undefined;
    if (was?.start === undefined) return;
    conversation.setDraft(draft.slice(0, was.start) + text + draft.slice(was.start + 1 + was.query.length));
    await tick();
    box?.setSelectionRange(was.start + text.length, was.start + text.length);
  }

  function send() {
    typed = undefined;
    box?.focus();
    void (mode === "clipboard" ? conversation.copyBriefing() : conversation.send());
  }

  function stop(event: MouseEvent) {
    // Stop takes the place of Send, and so gets the second half of a double click.
    if (event.detail < 2) conversation.stop();
    box?.focus();
  }

  const boxKeys = messageKeys(
    () => conversation.draft.trim() && send(),
    () => (activeOption ? (typed = undefined) : conversation.stop()),
  );
  const onkeydown = (event: KeyboardEvent) =>
    suggestions?.press(event) ? event.preventDefault() : boxKeys(event);

  // A card's buttons go once it is settled, as does an edited message's box, and the focus would go with them.
  $effect(() => {
    void [conversation.proposals.open, conversation.edit, busy];
    if (!conversation.proposals.asking && document.activeElement === document.body) box?.focus();
  });

  $effect(() => {
    if (conversation.opened !== openedAtFirst) box?.focus();
  });

  // Someone moving along the tabs with the keyboard keeps their place.
  const claimFocus = (element: HTMLElement) =>
    untrack(() => void (document.activeElement?.matches("[role=tab]:focus-visible") || element.focus()));
</script>

{#snippet chooseModel()}
  <button type="button" class="button small" onclick={() => workspace.showSettings("model")}>
    Choose a model
  </button>
{/snippet}

<div class="stack tight">
  {#each conversation.notices as notice, index (index)}<Notice>{notice}</Notice>{/each}
  {#if conversation.failure}
    <Notice tone="bad">
      {sentence(conversation.failure.message)}
      {#snippet actions()}
        {#if conversation.failure?.code === "no_model"}{@render chooseModel()}{/if}
        <button class="button small quiet" onclick={() => (conversation.failure = undefined)}>Dismiss</button>
      {/snippet}
    </Notice>
  {/if}
  <!-- Otherwise the reminder above the conversation says why, and what to do. -->
  {#if session.writable}
    <TaskStatus task={session.adding} doing="Adding documents" />
    <Waiting />
    <RememberBar />
    <form class={{ off: conversation.offRecord }} onsubmit={submit(send)}>
      {#if conversation.offRecord}
        <p class="private row small">
          <EyeOff />
          <span class="grow clip" role="status">Off the record. These turns vanish when you end it.</span>
          <button type="button" class="link" onclick={() => conversation.setOffRecord(false)}>
            Go back on the record
          </button>
        </p>
      {/if}
      {#if typed}
        <Suggestions
          bind:this={suggestions}
          bind:active={activeOption}
          {typed}
          ontext={complete}
          onprompts={() => (writingPrompt = true)}
        />
      {/if}
      {#if conversation.attached.length}<Attachments />{/if}
      <div class="entry">
        <textarea
          bind:this={box}
          rows="1"
          dir="auto"
          aria-label="Message"
          placeholder={PLACEHOLDERS[mode]}
          {...unassisted}
          bind:value={() => conversation.draft, (text) => conversation.setDraft(text)}
          {onkeydown}
          oninput={suggest}
          onblur={() => (typed = undefined)}
          aria-activedescendant={activeOption}
          {@attach fitHeight(() => conversation.draft)}
          {@attach claimFocus}></textarea>
        <div class="tools row">
          {#if mode !== "notes_only"}
            <button
              type="button"
              class="button quiet small"
              title="Have all of a document read"
              onmousedown={(event) => event.preventDefault()}
              onclick={browse}
            >
              <Paperclip />Attach
            </button>
          {/if}
          <button
            type="button"
            class="button quiet small"
            title="Have the model forget these turns, and drop temporary notes"
            disabled={busy}
            onclick={() => conversation.reset()}
          >
            <RotateCcw />Reset
          </button>
          <span
            class="model grow clip small muted"
            title={workspace.model?.trial ? TRIAL_WARNING : undefined}
          >
            {#if mode === "model"}{workspace.model?.trial ? "Only good for a try: " : ""}{workspace.model
                ?.name}{/if}
          </span>
          {#if mode === "clipboard"}
            <button type="button" class="button small" onclick={() => (session.pasting = "")}>
              <ClipboardPaste />Paste a reply
            </button>
            <button class="button small primary"><Copy />Copy briefing</button>
          {:else if mode === "notes_only"}
            {#if !workspace.model?.assistant}{@render chooseModel()}{/if}
            <button class="button small primary" disabled={!conversation.draft.trim()}>
              <Search />Find facts
            </button>
          {:else if busy}
            <button type="button" class="button small" onclick={stop}><Square />Stop</button>
          {:else}
            <button class="button small primary" disabled={!conversation.draft.trim()}>
              <ArrowUp />Send
            </button>
          {/if}
        </div>
      </div>
    </form>
  {/if}
</div>

{#if session.pasting !== undefined}<PasteReply />{/if}
{#if writingPrompt}<SavedPrompts onclose={() => (writingPrompt = false)} />{/if}

<style>
  form {
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: 14px;
    background: var(--surface);
    box-shadow: var(--shadow);
  }
  form:has(textarea:focus) {
    border-color: var(--focus);
    box-shadow: 0 0 0 1px var(--focus);
  }
  form.off {
    border-color: var(--private);
  }
  .private {
    padding: 3px 14px;
    background: var(--private);
    color: var(--on-private);
  }
  .private .link {
    flex: none;
    outline-color: currentColor;
    outline-offset: 0;
    color: inherit;
    text-decoration: underline;
    text-underline-offset: 3px;
  }
  textarea {
    display: block;
    width: 100%;
    max-height: 32vh;
    padding: 12px 14px 6px;
    border: 0;
    outline: none;
    background: none;
    font-size: var(--text-reading);
    resize: none;
  }
  .tools {
    gap: 6px;
    padding: 2px 8px 8px 6px;
  }
  .model {
    text-align: end;
    padding-right: 4px;
  }
  @media (max-height: 480px) {
    .entry {
      display: flex;
      align-items: flex-end;
    }
    textarea {
      padding: 8px 12px;
    }
    .tools {
      flex: none;
      padding: 5px;
    }
    .model {
      display: none;
    }
  }
</style>
