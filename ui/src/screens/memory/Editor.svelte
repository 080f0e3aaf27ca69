<!-- Writes or edits a note, an anchor or the status. The native dialog then shows the text as it will be stored. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Beside from "../../components/Beside.svelte";
  import DeadlinesOf from "../../components/DeadlinesOf.svelte";
  import Field from "../../components/Field.svelte";
  import Refusal from "../../components/Refusal.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import { call } from "../../lib/api";
  import { commandKey, submit } from "../../lib/input";
  import { getSession, type Editing } from "../../lib/session.svelte";
  import { Task } from "../../lib/task.svelte";
  import type { Input, Similar } from "../../lib/types";
  import { ANCHOR, SCOPE_HINTS, SCOPES } from "../../lib/words";

  const { editing }: { editing: Editing } = $props();
  const { title, input, card } = untrack(() => editing);
  const session = getSession();
  const task = new Task();

  const PAUSE_MS = 400;
  const note = input.kind === "note" ? input : undefined;
  const status = input.kind === "state" ? input : undefined;
  let text = $state(note?.text ?? status?.summary ?? "");
  let reason = $state(note?.reason ?? "");
  let scope = $state(note?.scope ?? "project");
  let date = $state(note?.date ?? "");
  let keepBoth = $state(note?.keep_both ?? false);
  let similar = $state.raw<Similar | null>(null);
  let steps = $state(status?.next_steps.join("\n") ?? "");
  let blockers = $state(status?.blockers.join("\n") ?? "");
  let deadline = $state(status?.deadline ?? "");
  let deadlines = $state.raw(input.deadlines);

  const lines = (text: string) => text.split("\n").filter((line) => line.trim());
  const onclose = () => session.closeSheet();

  const edited: Input = $derived(
    note
      ? {
          ...note,
          text,
          scope,
          reason: reason.trim() || null,
          date: date || null,
          deadlines,
          keep_both: keepBoth && !!similar,
        }
      : {
          kind: "state",
          summary: text,
          next_steps: lines(steps),
          blockers: lines(blockers),
          deadline: deadline.trim() || null,
          deadlines,
          steps_due: steps === status?.next_steps.join("\n") ? status.steps_due : undefined,
        },
  );

  $effect(() => session.keep({ editing: { title, card, input: edited } }));

  // A correction names what it replaces. Other text is set against memory whenever the typing pauses.
  $effect(() => {
    if (!note || (note.replaces && card === undefined)) return;
    const typed = { ...note, text, scope };
    let wanted = true;
    const look = async () => {
      const found = await call("similar", { session: session.id, note: typed }).catch(() => null);
      if (wanted) similar = found;
    };
    const timer = setTimeout(look, untrack(() => text === note.text) ? 0 : PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  });

  const save = (allowSensitive = false) =>
    task.run(async () => {
      if (allowSensitive) await session.change({ change: "sensitive", allow: true });
      if (card === undefined) await session.write(call("remember", { session: session.id, input: edited }));
      else await session.write(call("save_card", { session: session.id, card, edited }));
      onclose();
    });
</script>

<svelte:window onkeydown={(event) => commandKey(event) === "enter" && !event.repeat && save()} />

<Sheet {title} lead="{session.row.client} · {session.row.title}" {onclose}>
  <form class="stack" onsubmit={submit(save)}>
    <Field
      label={status ? "Summary" : note?.anchor ? "Anchor" : "Note"}
      hint={note?.anchor ? ANCHOR : undefined}
      rows={3}
      required
      bind:value={text}
    />
    {#if note}
      <div aria-live="polite" hidden={!similar}>
        {#if similar}<Beside {similar} bind:keepBoth />{/if}
      </div>
      <DeadlinesOf {text} chosen={deadlines} onchange={(days) => (deadlines = days)} />
      <Field label="Why (optional)" bind:value={reason} />
      {#if note.date}<Field label="Dated" type="date" bind:value={date} />{/if}
      {#if !note.anchor}
        <div class="field">
          <span class="legend" aria-hidden="true">How long to keep it</span>
          <Segmented label="How long to keep it" options={SCOPES} bind:value={scope} />
          <p class="small muted">{SCOPE_HINTS[scope]}</p>
        </div>
      {/if}
    {:else}
      <div class="pair">
        <Field label="Next steps" hint="One on each line. They join the tasks." rows={3} bind:value={steps} />
        <Field label="Blockers" hint="One on each line." rows={3} bind:value={blockers} />
      </div>
      <Field label="Deadline" bind:value={deadline} />
      <DeadlinesOf text="Due: {deadline}" chosen={deadlines} quiet onchange={(days) => (deadlines = days)} />
    {/if}
    <Refusal {task} onoffer={(offer) => (text = offer)} onallow={() => save(true)} />
    <div class="row end">
      <button type="button" class="button" onclick={onclose}>Cancel</button>
      <button class="button primary" disabled={task.busy}>Save…</button>
    </div>
  </form>
</Sheet>
