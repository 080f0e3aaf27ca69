<script lang="ts">
  import Tabs from "../../components/Tabs.svelte";
  import { workspace, type SettingsTab } from "../../lib/workspace.svelte";
  import ModelSettings from "../models/ModelSettings.svelte";
  import Backup from "./Backup.svelte";
  import General from "./General.svelte";
  import Records from "./Records.svelte";
  import Security from "./Security.svelte";

  const TABS: Record<SettingsTab, string> = {
    general: "General",
    model: "Model",
    security: "Security",
    backup: "Backup",
    records: "All records",
  };
  const VIEWS = {
    general: General,
    model: ModelSettings,
    security: Security,
    backup: Backup,
    records: Records,
  };
  const View = $derived(VIEWS[workspace.settingsTab]);
</script>

<h1>Settings</h1>
<Tabs label="Settings" options={TABS} bind:value={workspace.settingsTab}><View /></Tabs>

<style>
  h1 {
    padding: 18px var(--gutter) 4px;
    font-size: 17px;
  }
  @media (max-height: 480px) {
    h1 {
      padding-block: 8px 0;
    }
  }
</style>
