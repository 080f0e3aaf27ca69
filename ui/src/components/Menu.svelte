<script lang="ts" module>
  export type Action = { label: string; run: () => unknown; danger?: boolean };
</script>

<script lang="ts">
  import { tick } from "svelte";
  import { Ellipsis } from "../lib/icons";
  import { arrows } from "../lib/input";
  import Modal from "./Modal.svelte";

  /** `actions` is asked when the menu opens. */
  type Props = { label: string; actions: () => (Action | false)[] | Promise<(Action | false)[]> };
  const { label, actions }: Props = $props();

  let button: HTMLButtonElement;
  let shown = $state.raw<Action[]>();

  async function show() {
    button.focus();
    shown = (await actions()).filter((action) => action !== false);
  }

  function place(menu: HTMLElement) {
    const { right, top, bottom } = button.getBoundingClientRect();
    const below = top < innerHeight * 0.6;
    Object.assign(menu.parentElement?.style ?? {}, {
      inset: `${below ? `${bottom + 4}px` : "auto"} ${innerWidth - right}px ${below ? "auto" : `${innerHeight - top + 4}px`} auto`,
      maxHeight: `${(below ? innerHeight - bottom : top) - 12}px`,
    });
  }

  async function choose(action: Action) {
    shown = undefined;
    await tick();
    action.run();
  }
</script>

<button
  bind:this={button}
  class="button quiet small icon"
  aria-label={label}
  aria-haspopup="menu"
  aria-expanded={!!shown}
  onclick={show}
>
  <Ellipsis />
</button>

{#if shown}
  <Modal {label} class="menu" light onclose={() => (shown = undefined)}>
    <div role="menu" aria-label={label} {@attach place} {@attach arrows("ArrowUp", "ArrowDown")}>
      {#each shown as action (action.label)}
        <button role="menuitem" class={["item", { danger: action.danger }]} onclick={() => choose(action)}>
          {action.label}
        </button>
      {/each}
    </div>
  </Modal>
{/if}

<style>
  :global(dialog.menu) {
    min-width: 190px;
    border-radius: 10px;
  }
  :global(dialog.menu::backdrop) {
    background: none;
  }
  div {
    padding: 5px;
  }
  .danger {
    color: var(--bad);
  }
</style>
