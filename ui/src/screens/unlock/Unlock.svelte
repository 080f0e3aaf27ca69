<script lang="ts">
  import Field from "../../components/Field.svelte";
  import FolderWarning from "../../components/FolderWarning.svelte";
  import Gate from "../../components/Gate.svelte";
  import NewPassphrase from "../../components/NewPassphrase.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { KeyRound } from "../../lib/icons";
  import { submit } from "../../lib/input";
  import { Task } from "../../lib/task.svelte";

  const task = new Task();
  let mode = $state<"passphrase" | "recovery" | "verify">("passphrase");
  let passphrase = $state("");
  let recoveryKey = $state("");

  const unlock = (key?: { passphrase: string; recoveryKey: string | null }) =>
    task.run(async () => {
      app.mended = await call("unlock", key);
      await app.refresh();
    });

  async function unlockByPassphrase() {
    await unlock({ passphrase, recoveryKey: null });
    if (task.failure) document.querySelector("input")?.select();
  }

  function show(next: typeof mode) {
    [mode, passphrase, recoveryKey, task.failure] = [next, "", "", undefined];
  }
</script>

{#if mode === "verify"}
  {#await import("../verify/VerifyGate.svelte") then { default: VerifyGate }}
    <VerifyGate onback={() => show("passphrase")} />
  {/await}
{:else if mode === "recovery"}
  <Gate
    title="Use your recovery key"
    lead="Enter the key that you kept when you set up UMC Vault, and choose a new passphrase."
  >
    <form class="stack" onsubmit={submit(() => unlock({ passphrase, recoveryKey: recoveryKey.trim() }))}>
      <Field label="Recovery key" rows={3} required focused bind:value={recoveryKey} />
      <NewPassphrase bind:value={passphrase} />
      <TaskStatus {task} />
      <button class="button primary large" disabled={task.busy}>{task.busy ? "Unlocking…" : "Unlock"}</button>
      <button type="button" class="button quiet" onclick={() => show("passphrase")}>Back</button>
    </form>
  </Gate>
{:else}
  <Gate title="UMC Vault is locked" lead="Your work is sealed until you unlock it.">
    <FolderWarning />
    <form class="stack" onsubmit={submit(unlockByPassphrase)}>
      <Field label="Passphrase" type="password" required focused bind:value={passphrase} />
      <TaskStatus {task} />
      <button class="button primary large" disabled={task.busy}>{task.busy ? "Unlocking…" : "Unlock"}</button>
      {#if app.status?.keyring}
        <button type="button" class="button large" disabled={task.busy} onclick={() => unlock()}>
          <KeyRound />Unlock with the system keyring
        </button>
      {/if}
    </form>
    <div class="row wrap">
      <button class="button quiet" onclick={() => show("recovery")}>Forgotten your passphrase?</button>
      <button class="button quiet" onclick={() => show("verify")}>Verify a bundle</button>
    </div>
  </Gate>
{/if}

<style>
  .row {
    justify-content: center;
  }
</style>
