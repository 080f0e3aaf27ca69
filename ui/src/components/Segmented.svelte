<!-- One of a few. These are real radio buttons, so the arrow keys work. -->
<script lang="ts" generics="Value extends string">
  type Props = { label: string; value: Value; options: Record<Value, string> };
  let { label, value = $bindable(), options }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each Object.entries(options) as [key, text] (key)}
    <label class={{ chosen: value === key }}>
      <input type="radio" class="cover" {name} value={key} bind:group={value} />{text}
    </label>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    width: fit-content;
    padding: 2px;
    border-radius: 8px;
    background: var(--hover);
  }
  label {
    padding: 4px 11px;
    border-radius: 6px;
    color: var(--muted);
    font-size: 13px;
    font-weight: 500;
    line-height: 20px;
    white-space: nowrap;
  }
  .chosen {
    background: var(--surface);
    box-shadow:
      var(--shadow),
      0 0 0 1px var(--line-strong);
    color: var(--text);
  }
</style>
