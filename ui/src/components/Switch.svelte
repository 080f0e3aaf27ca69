<!-- It shows only what is so: it doesn't move until `on` does, since a native dialog may say no. -->
<script lang="ts">
  import Setting from "./Setting.svelte";

  /** `fixed` means that the organisation's policy decides. */
  type Props = {
    label: string;
    hint?: string;
    on: boolean;
    fixed?: boolean;
    onchange: (on: boolean) => void;
  };
  const { label, hint, on, fixed, onchange }: Props = $props();
</script>

<Setting {label} hint={fixed ? "Set by your organisation’s policy." : hint}>
  <button
    type="button"
    role="switch"
    aria-label={label}
    aria-checked={on}
    disabled={fixed}
    onclick={() => onchange(!on)}
  ></button>
</Setting>

<style>
  button {
    flex: none;
    width: 38px;
    height: 22px;
    padding: 2px;
    border: 1px solid transparent;
    border-radius: 11px;
    background: var(--outline);
    transition: background-color 0.12s;
  }
  button::after {
    display: block;
    width: 16px;
    height: 16px;
    border-radius: 50%;
    background: var(--on-primary);
    content: "";
    transition: translate 0.12s;
    forced-color-adjust: none;
  }
  [aria-checked="true"] {
    background: var(--primary-hover);
  }
  [aria-checked="true"]::after {
    translate: 16px;
  }
</style>
