<script lang="ts">
  import { untrack } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import Await from "../../components/Await.svelte";
  import Empty from "../../components/Empty.svelte";
  import Modal from "../../components/Modal.svelte";
  import Notice from "../../components/Notice.svelte";
  import Page from "../../components/Page.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import { app, attempt } from "../../lib/app.svelte";
  import { makeCover } from "../../lib/cover";
  import { Briefcase, PanelLeft } from "../../lib/icons";
  import { commandKey, sheetIsOpen, shortcut } from "../../lib/input";
  import { Loaded } from "../../lib/load.svelte";
  import { watchPrograms } from "../../lib/programs.svelte";
  import { sentence } from "../../lib/text";
  import { workspace } from "../../lib/workspace.svelte";
  import Agenda from "../agenda/Agenda.svelte";
  import EngagementForm from "../engagement/EngagementForm.svelte";
  import MissingModels from "../models/MissingModels.svelte";
  import Preferences from "../preferences/Preferences.svelte";
  import SessionView from "../session/SessionView.svelte";
  import Settings from "../settings/Settings.svelte";
  import Verify, { LEAD } from "../verify/Verify.svelte";
  import { coverPage } from "./covering";
  import Rail from "./Rail.svelte";
  import Switcher from "./Switcher.svelte";

  const started = new Loaded(() => untrack(() => workspace.start()).then(() => true));
  const narrow = new MediaQuery("max-width: 760px");
  const clients = $derived([...new Set(workspace.visible.map((row) => row.client))]);
  const closeSheet = () => (workspace.sheet = undefined);
  const client = $derived(workspace.session?.row.client);

  $effect(() => {
    if (app.look.sharing) return coverPage(makeCover(workspace.spellings, client));
  });

  watchPrograms();

  function onkeydown(event: KeyboardEvent) {
    const key = commandKey(event);
    if (key === "l") void workspace.lock();
    else if (key === "k" && workspace.sheet === "switcher") closeSheet();
    else if (sheetIsOpen()) return;
    else if (key === "k") workspace.sheet = "switcher";
    else if (key === "n") workspace.sheet = "new";
    else if (key === ",") workspace.show("settings");
    else return;
    event.preventDefault();
  }
</script>

<svelte:window
  {onkeydown}
  onfocus={() => attempt(() => workspace.refresh())}
  onblur={() => workspace.session?.conversation.flushDraft()}
/>

<div class="workspace">
  {#if narrow.current}
    <nav class="stub" aria-label="Sidebar">
      <button
        class="button quiet icon"
        aria-label="Show the sidebar"
        onclick={() => (workspace.sheet = "rail")}
      >
        <PanelLeft />
      </button>
    </nav>
  {:else}
    <Rail />
  {/if}

  <main class="grow">
    {#if app.mended.length}
      <div class="mended">
        <Notice tone="caution">
          {app.discreet(app.mended.map(sentence).join(" "))}
          {#snippet actions()}<button class="button small" onclick={() => (app.mended = [])}>
              Dismiss
            </button>{/snippet}
        </Notice>
      </div>
    {/if}
    <MissingModels />
    {#if !started.value}
      <div class="mended"><Await data={started} /></div>
    {:else if workspace.screen === "agenda"}
      <Agenda />
    {:else if workspace.screen === "preferences"}
      <Preferences />
    {:else if workspace.screen === "settings"}
      <Settings />
    {:else if workspace.screen === "verify"}
      <Page level={1} title="Verify a bundle" lead={LEAD}><Verify /></Page>
    {:else if workspace.session}
      {#key workspace.session}<SessionView session={workspace.session} />{/key}
    {:else}
      <h1 class="unseen">UMC Vault</h1>
      <Empty
        icon={Briefcase}
        title={workspace.rows.length ? "Choose an engagement" : "No engagements yet"}
        text={workspace.rows.length
          ? `Pick one from the sidebar, or press ${shortcut("K")} to find it by name.`
          : "An engagement is one matter for one client, with its own memory, key and record."}
      >
        <button class="button primary" onclick={() => (workspace.sheet = "new")}>New engagement</button>
        {#if !workspace.hasSample}
          <button class="button" onclick={() => workspace.addSample()}>Explore a sample</button>
        {/if}
      </Empty>
    {/if}
  </main>
</div>

{#if workspace.sheet === "switcher"}
  <Switcher />
{:else if workspace.sheet === "new"}
  <Sheet
    title="New engagement"
    lead="One matter for one client. It gets its own memory, key and record."
    onclose={closeSheet}
  >
    <EngagementForm {clients} oncreated={(id) => workspace.openNew(id)}>
      <button type="button" class="button" onclick={closeSheet}>Cancel</button>
    </EngagementForm>
  </Sheet>
{:else if workspace.sheet === "rail" && narrow.current}
  <Modal label="Sidebar" class="drawer" light onclose={closeSheet}><Rail /></Modal>
{/if}

<style>
  .workspace {
    display: flex;
    height: 100%;
  }
  main {
    display: flex;
    flex-direction: column;
  }
  .stub {
    padding: 4px 2px;
    border-right: 1px solid var(--line);
    background: var(--sunken);
  }
  .mended {
    padding: 10px var(--gutter);
  }
  :global([data-covered]) {
    -webkit-text-security: disc;
  }
  :global(dialog.drawer) {
    height: 100%;
    max-height: none;
    margin: 0;
    border: 0;
    border-radius: 0;
  }
</style>
