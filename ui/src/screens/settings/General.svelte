<script lang="ts">
  import Field from "../../components/Field.svelte";
  import Page from "../../components/Page.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import Select from "../../components/Select.svelte";
  import Setting from "../../components/Setting.svelte";
  import { app } from "../../lib/app.svelte";
  import { shortcut } from "../../lib/input";
  import { PROFESSIONS } from "../../lib/words";
  import { workspace } from "../../lib/workspace.svelte";

  const settings = $derived(workspace.settings);
  let name = $state(workspace.settings?.name ?? "");

  const SHORTCUTS = {
    "Switch engagement": shortcut("K"),
    "New engagement": shortcut("N"),
    "Conversation, Anchors, Memory, Documents, Record": `${shortcut("1")} to 5`,
    "New line in a message": "Shift Enter",
    "Stop a reply": "Esc",
    "Save a note": shortcut("Enter"),
    "Larger, smaller, usual size": `${shortcut("+")}, −, 0`,
    Settings: shortcut(","),
    Lock: shortcut("L"),
  };
</script>

<Page title="General">
  {#if settings}
    <div class="list">
      <div class="pair">
        <Field
          label="Your name"
          hint="Printed on reports as the person who prepared them."
          bind:value={name}
          onchange={() => workspace.changeSettings({ name: name.trim() })}
        />
        <div class="field">
          <Select
            label="Your profession"
            options={PROFESSIONS}
            bind:value={() => settings.profession, (profession) => workspace.changeSettings({ profession })}
          />
          <p class="small muted">Presets the rules of new engagements.</p>
        </div>
      </div>
      <Setting label="Dates" hint="How a date such as 05/04/2027 is read.">
        <Segmented
          label="Dates"
          options={{ system: "As on this computer", dmy: "Day first", mdy: "Month first" }}
          bind:value={
            () => settings.dates ?? "system",
            (order) => workspace.changeSettings({ dates: order === "system" ? null : order })
          }
        />
      </Setting>
      <Setting label="Appearance">
        <Segmented
          label="Appearance"
          options={{ system: "Follow the system", light: "Light", dark: "Dark" }}
          bind:value={() => settings.theme, (theme) => workspace.changeSettings({ theme })}
        />
      </Setting>
      {#if !workspace.hasSample}
        <Setting
          label="Sample engagement"
          hint="An invented client, to look around with. You can remove it again."
        >
          <button class="button" onclick={() => workspace.addSample()}>Add the sample</button>
        </Setting>
      {/if}
    </div>
  {/if}

  <div class="stack tight">
    <h3 class="label">Keyboard</h3>
    <dl class="keys list">
      {#each Object.entries(SHORTCUTS) as [action, keys] (action)}
        <div class="row">
          <dt class="grow">{action}</dt>
          <dd><kbd>{keys}</kbd></dd>
        </div>
      {/each}
    </dl>
  </div>

  <div class="stack tight">
    <h3 class="label">About</h3>
    <dl class="card facts">
      <dt>Version</dt>
      <dd>UMC Vault {app.status?.version}</dd>
      <dt>Data folder</dt>
      <dd>
        <code>{app.status?.home}</code>
        {#if app.status?.unsafe_place}<span class="tag caution">On {app.status.unsafe_place}</span>{/if}
      </dd>
    </dl>
  </div>
</Page>

<style>
  .keys > div {
    padding-block: 7px;
  }
</style>
