<!-- The page's top layer: it holds the focus, closes on Escape, and hands the focus back. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  /** A `light` one holds no work, so a click outside closes it. */
  type Props = { label: string; class: string; light?: boolean; onclose: () => void; children: Snippet };
  const { label, class: kind, light, onclose, children }: Props = $props();
  const opener = document.activeElement as HTMLElement | null;

  function show(dialog: HTMLDialogElement) {
    dialog.showModal();
    // WebKit puts the caret before any text that a field opens with.
    const field = dialog.querySelector<HTMLInputElement>("textarea:focus, input:focus");
    if (field?.selectionStart === 0) field.selectionStart = field.value.length;
    return () => queueMicrotask(() => document.activeElement === document.body && opener?.focus());
  }
</script>

<dialog
  class={kind}
  aria-label={label}
  {onclose}
  onclick={(event) => light && event.target === event.currentTarget && onclose()}
  {@attach show}
>
  {@render children()}
</dialog>
