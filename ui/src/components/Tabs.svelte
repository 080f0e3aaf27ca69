<script lang="ts" generics="Value extends string">
  import type { Snippet } from "svelte";
  import { arrows } from "../lib/input";

  type Props = { label: string; value: Value; options: Record<Value, string>; children: Snippet };
  let { label, value = $bindable(), options, children }: Props = $props();
  const id = $props.id();
</script>

<div role="tablist" aria-label={label} {@attach arrows("ArrowLeft", "ArrowRight")}>
  {#each Object.keys(options) as Value[] as key (key)}
    <button
      role="tab"
      id="{id}-{key}"
      aria-selected={value === key}
      aria-controls={id}
      tabindex={value === key ? 0 : -1}
      onclick={() => (value = key)}
    >
      {options[key]}
    </button>
  {/each}
</div>
<div {id} role="tabpanel" aria-labelledby="{id}-{value}">{@render children()}</div>

<style>
  [role="tablist"] {
    display: flex;
    flex: none;
    gap: 2px;
    padding: 0 calc(var(--gutter) - 10px);
    overflow-x: auto;
    box-shadow: inset 0 -1px var(--line);
  }
  button {
    position: relative;
    height: 40px;
    padding: 0 10px;
    border-radius: var(--radius);
    outline-offset: -4px;
    color: var(--muted);
    font-size: 13.5px;
    font-weight: 500;
    white-space: nowrap;
  }
  button:hover,
  [aria-selected="true"] {
    color: var(--text);
  }
  [aria-selected="true"]::after {
    position: absolute;
    inset: auto 10px 0;
    border-top: 2px solid var(--tint-mark, var(--accent));
    content: "";
  }
  [role="tabpanel"] {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  @media (max-height: 480px) {
    button {
      height: 30px;
    }
  }
</style>
