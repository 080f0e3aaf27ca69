<!-- Goes to any engagement or screen from the keyboard. -->
<script lang="ts">
  import type { Component } from "svelte";
  import Modal from "../../components/Modal.svelte";
  import { Briefcase, Lock, Plus, Search } from "../../lib/icons";
  import { reveal, shortcut, unassisted } from "../../lib/input";
  import { matches } from "../../lib/text";
  import { workspace } from "../../lib/workspace.svelte";
  import { SCREENS } from "./screens";

  type Option = {
    name: string;
    detail?: string;
    aside?: string;
    colour?: number;
    icon?: Component;
    run: () => unknown;
  };

  const SHOWN = 40;
  const id = $props.id();
  let query = $state("");
  let at = $state(0);

  const commands: Option[] = [
    { name: "New engagement", icon: Plus, aside: shortcut("N"), run: () => (workspace.sheet = "new") },
    ...SCREENS.map(({ screen, ...option }) => ({ ...option, run: () => workspace.show(screen) })),
    { name: "Lock", icon: Lock, aside: shortcut("L"), run: () => workspace.lock() },
  ];
  if (!workspace.hasSample) {
    commands.push({ name: "Explore a sample", icon: Briefcase, run: () => workspace.addSample() });
  }

  const options = $derived.by(() => {
    // The one that shows goes after the others, so that Enter alone returns to the one before.
    const rank = ({ id, closed }: { id: string; closed: boolean }) =>
      closed ? 2 : Number(id === workspace.session?.id && workspace.session.showing);
    const engagements = workspace.visible
      .toSorted((a, b) => rank(a) - rank(b))
      .map((row): Option => ({
        name: row.client,
        detail: row.title,
        aside: row.closed ? "Closed" : undefined,
        colour: row.colour,
        run: () => workspace.open(row.id),
      }));
    const wanted = ({ name, detail = "" }: Option) => matches(`${name} ${detail}`, query);
    return [...engagements.filter(wanted).slice(0, query ? SHOWN : 6), ...commands.filter(wanted)];
  });

  function choose(option?: Option) {
    if (!option) return;
    workspace.sheet = undefined;
    option.run();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === "Enter") choose(options[at]);
    else if (event.key === "ArrowDown") at = (at + 1) % (options.length || 1);
    else if (event.key === "ArrowUp") at = (at || options.length || 1) - 1;
    else return;
    event.preventDefault();
  }
</script>

<Modal
  label="Switch engagement"
  class="switcher"
  light
  onclose={() => workspace.sheet === "switcher" && (workspace.sheet = undefined)}
>
  <div class="box row">
    <Search />
    <input
      class="grow"
      role="combobox"
      dir="auto"
      aria-label="Go to a client, engagement or screen"
      placeholder="Go to a client, engagement or screen…"
      aria-expanded={options.length > 0}
      aria-controls={id}
      aria-activedescendant={options.length ? `${id}-${at}` : undefined}
      {...unassisted}
      bind:value={query}
      oninput={() => (at = 0)}
      {onkeydown}
    />
  </div>
  <div {id} class="options scroll" role="listbox" aria-label="Matches" hidden={!options.length}>
    {#each options as option, index (index)}
      <button
        id="{id}-{index}"
        role="option"
        class="item tinted"
        style:--colour={option.colour}
        tabindex="-1"
        aria-selected={index === at}
        onclick={() => choose(option)}
        {@attach index === at && reveal}
      >
        {#if option.icon}<option.icon />{:else}<span class="dot"></span>{/if}
        <bdi class="clip">{option.name}</bdi>
        <span class="grow clip muted"><bdi>{option.detail}</bdi></span>
        {#if option.aside}<kbd>{option.aside}</kbd>{/if}
      </button>
    {/each}
  </div>
  {#if !options.length}<p class="muted" role="status">Nothing matches.</p>{/if}
</Modal>

<style>
  :global(.switcher[open]) {
    display: flex;
    flex-direction: column;
    width: 580px;
    max-height: 76%;
    margin: 12vh auto auto;
  }
  .box {
    gap: 10px;
    padding: 0 17px;
    border-bottom: 1px solid var(--line);
    color: var(--muted);
  }
  input {
    height: 50px;
    border: 0;
    outline: none;
    background: none;
    color: var(--text);
    font-size: var(--text-reading);
  }
  .options {
    padding: 8px;
  }
  .item {
    min-height: 34px;
    font-size: var(--text-body);
  }
  .item[aria-selected="true"] {
    background: var(--accent-soft);
    box-shadow: inset 0 0 0 1px var(--focus);
  }
  .item > bdi {
    max-width: 60%;
  }
  .dot {
    margin: 4px;
  }
  p {
    padding: 24px;
    text-align: center;
  }
</style>
