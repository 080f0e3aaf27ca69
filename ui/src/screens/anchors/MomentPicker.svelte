<!-- One end of a comparison. Its value is "preset:12:label", "entry:12", "date:2031-03-09", or empty for the open end. -->
<script lang="ts" module>
  /** The entry number or date that the `diff` command takes. */
  export const pointOf = (value: string) => value.split(":")[1] || null;
</script>

<script lang="ts">
  import Field from "../../components/Field.svelte";
  import Select from "../../components/Select.svelte";
  import { isoDay, moment } from "../../lib/format";
  import type { AnchorHistory, Moment } from "../../lib/types";

  type Props = {
    label: string;
    open?: string;
    presets?: Moment[];
    histories: AnchorHistory[];
    value: string;
  };
  let { label, open, presets = [], histories, value = $bindable() }: Props = $props();

  const SNIPPET = 48;
  const dated = $derived(value.startsWith("date:"));
  const options: Record<string, string> = $derived({
    ...(open && { "": open }),
    ...Object.fromEntries(presets.map(({ entry, label }) => [`preset:${entry}:${label}`, label])),
    date: "A date…",
  });

  const changes = $derived.by(() => {
    const all = histories.flatMap(({ versions, retired }) => [
      ...versions.map(({ note }) => ({ entry: note.id, time: note.time, text: note.text || "(erased)" })),
      ...(retired ? [{ ...retired, text: `Retired: ${versions.at(-1)?.note.text}` }] : []),
    ]);
    return all.sort((a, b) => b.entry - a.entry);
  });

  const shorten = (text: string) =>
    [...text].length > SNIPPET ? `${[...text].slice(0, SNIPPET).join("")}…` : text;
</script>

<div class="stack tight">
  <Select
    {label}
    {options}
    bind:value={
      () => (dated ? "date" : value),
      (next) => (value = next === "date" ? `date:${isoDay(new Date())}` : next)
    }
  >
    <optgroup label="Just after a change">
      {#each changes as { entry, time, text }, index (index)}
        <option value="entry:{entry}">{moment(time)} · {shorten(text)}</option>
      {/each}
    </optgroup>
  </Select>
  {#if dated}
    <Field
      label="{label} date"
      type="date"
      max="9999-12-31"
      bind:value={() => pointOf(value) ?? "", (date) => (value = `date:${date}`)}
    />
  {/if}
</div>
