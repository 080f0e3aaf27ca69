<script lang="ts" generics="Value extends string">
  import type { Snippet } from "svelte";

  /** `children` are further options. */
  type Props = {
    label: string;
    value: Value;
    options: Partial<Record<Value, string>>;
    unlabelled?: boolean;
    children?: Snippet;
  };
  let { label, value = $bindable(), options, unlabelled, children }: Props = $props();
  const id = $props.id();
</script>

<div class="field">
  <label for={id} class={{ unseen: unlabelled }}>{label}</label>
  <select {id} class="input" bind:value>
    {#each Object.entries(options) as [key, text] (key)}<option value={key}>{text}</option>{/each}
    {@render children?.()}
  </select>
</div>
