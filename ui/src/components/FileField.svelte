<script lang="ts">
  import { call, type Picked, type Purpose } from "../lib/api";
  import { app, attempt } from "../lib/app.svelte";
  import { FolderOpen } from "../lib/icons";
  import Setting from "./Setting.svelte";

  type Props = { label: string; action: string; hint?: string; purpose: Purpose; file?: Picked };
  let { label, action, hint, purpose, file = $bindable() }: Props = $props();
  const pick = () => attempt(async () => ([file] = await call("pick", { purpose })));
  // A file is often named after its client.
  const name = $derived(file && (app.look.sharing ? "A file is chosen." : file.name));
</script>

<Setting {label} hint={name ?? hint}>
  <button type="button" class="button" onclick={pick}><FolderOpen />{action}</button>
</Setting>
