<!-- The way out to other computers, where the system's own doesn't work. -->
<script lang="ts">
  import Setting from "../../components/Setting.svelte";
  import { call } from "../../lib/api";
  import { app, attempt } from "../../lib/app.svelte";
  import { reveal, submit, unassisted } from "../../lib/input";
  import { workspace } from "../../lib/workspace.svelte";

  const isFixed = $derived(!!app.status?.policy.proxy);
  let proxy = $derived(workspace.settings?.proxy ?? "");
  /** An address with a password in it is legible only meanwhile. */
  let isTyping = $state(false);

  async function save() {
    if (workspace.settings) await call("set_settings", { settings: { ...workspace.settings, proxy } });
    workspace.settings = await call("settings");
  }
</script>

<details ontoggle={(event) => reveal(event.currentTarget)}>
  <summary class="label">Proxy</summary>
  <Setting
    label="Proxy for other computers"
    hint={isFixed
      ? "Your administrator has set this."
      : "Such as proxy.example:8080, or name:password@proxy.example:8080"}
  >
    <form class="row" onsubmit={submit(() => attempt(save, "Saved."))}>
      <input
        class="input"
        type={proxy.includes("@") && !isTyping ? "password" : "text"}
        aria-label="Proxy for other computers"
        placeholder="As on this system"
        disabled={isFixed}
        {...unassisted}
        bind:value={proxy}
        onfocus={() => (isTyping = true)}
        onblur={() => (isTyping = false)}
      />
      <button class="button" disabled={isFixed}>Save</button>
    </form>
  </Setting>
</details>

<style>
  input {
    width: 260px;
  }
</style>
