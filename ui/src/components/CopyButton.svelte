<script lang="ts">
  import { call } from "../lib/api";
  import { attempt } from "../lib/app.svelte";
  import { Check, Copy } from "../lib/icons";

  type Props = { label?: string; class?: string; text: () => string; html?: () => string };
  const { label = "Copy", class: look, text, html }: Props = $props();
  let copied = $state(false);

  const copy = () =>
    attempt(async () => {
      await call("copy", { text: text(), html: html?.() ?? null });
      copied = true;
      setTimeout(() => (copied = false), 1600);
    });
</script>

<button type="button" class={["button", look]} onclick={copy}>
  {#if copied}<Check />{:else}<Copy />{/if}
  <span aria-live="polite">{copied ? "Copied" : label}</span>
</button>
