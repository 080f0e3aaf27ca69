<!-- A labelled input, or a text area when it has `rows`. -->
<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";
  import { focus, unassisted } from "../lib/input";

  type Props = Pick<HTMLInputAttributes, "type" | "required" | "placeholder" | "min" | "max" | "list"> & {
    label: string;
    value: string;
    hint?: string;
    rows?: number;
    focused?: boolean;
    onchange?: () => void;
  };
  let { label, value = $bindable(), hint, rows, focused, ...rest }: Props = $props();

  const id = $props.id();
  const shared = $derived({
    id,
    class: "input",
    "aria-describedby": hint && `${id}-hint`,
    ...unassisted,
    ...rest,
  });
</script>

<div class="field">
  <label for={id}>{label}</label>
  {#if rows}
    <textarea {...shared} dir="auto" {rows} bind:value {@attach focused && focus}></textarea>
  {:else}
    <input {...shared} dir="auto" bind:value {@attach focused && focus} />
  {/if}
  {#if hint}<p id="{id}-hint" class="small muted">{hint}</p>{/if}
</div>
