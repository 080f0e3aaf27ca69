<!-- A passphrase typed twice. The form can't be sent until both agree. -->
<script lang="ts">
  import Field from "./Field.svelte";

  type Props = { label?: string; value: string; focused?: boolean };
  let { label = "New passphrase", value = $bindable(), focused }: Props = $props();
  let again = $state("");

  const MISMATCH = "The two passphrases don’t match.";
  const agree = (box: HTMLElement) =>
    box.querySelector("input")?.setCustomValidity(again === value ? "" : MISMATCH);
</script>

<Field
  {label}
  type="password"
  required
  {focused}
  hint="Four or five unrelated words are strong, and easy to remember."
  bind:value
/>
<div {@attach agree}>
  <Field
    label="Repeat the passphrase"
    type="password"
    required
    hint={value.startsWith(again) ? undefined : MISMATCH}
    bind:value={again}
  />
</div>
