<!-- Shows the recovery key once, then hides it and asks for its end. -->
<script lang="ts">
  import CopyButton from "../../components/CopyButton.svelte";
  import Field from "../../components/Field.svelte";
  import Gate from "../../components/Gate.svelte";
  import Notice from "../../components/Notice.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { attempt } from "../../lib/app.svelte";
  import { Download } from "../../lib/icons";
  import { submit } from "../../lib/input";
  import { Task } from "../../lib/task.svelte";

  type Props = { step: string; recoveryKey: string; onconfirm: () => Promise<void> };
  const { step, recoveryKey, onconfirm }: Props = $props();

  const ASKED = 6;
  const task = new Task();
  let asking = $state(false);
  let typed = $state("");
  let wrong = $state(false);

  const save = () => attempt(() => call("save_recovery_key", { key: recoveryKey }), "Recovery key saved.");

  function check() {
    wrong = !typed.replace(/\s/g, "").toUpperCase().endsWith(recoveryKey.slice(-ASKED).toUpperCase());
    if (!wrong) void task.run(onconfirm);
  }
</script>

{#if asking}
  <Gate {step} title="Confirm your recovery key" lead="Look at the copy that you kept, and type how it ends.">
    <form class="stack" onsubmit={submit(check)}>
      <Field label="Last {ASKED} characters" required focused bind:value={typed} />
      {#if wrong}<Notice tone="bad">
          That isn’t how the key ends. Check your copy, or look at the key again.
        </Notice>{/if}
      <TaskStatus {task} />
      <button class="button primary large" disabled={task.busy}>
        {task.busy ? "Creating your vault…" : "Create my vault"}
      </button>
      <button type="button" class="button quiet" onclick={() => (asking = wrong = false)}>
        Show the key again
      </button>
    </form>
  </Gate>
{:else}
  <Gate
    {step}
    title="Keep your recovery key"
    lead="If you forget your passphrase, this is the only way back in. You won’t be shown it again."
  >
    <div class="card stack">
      <output aria-label="Recovery key">{recoveryKey}</output>
      <div class="pair">
        <CopyButton text={() => recoveryKey} />
        <button class="button" onclick={save}><Download />Save as a file…</button>
      </div>
    </div>
    <p class="small muted">
      Put it in a password manager, or print it and lock it away. Keep it apart from this computer: anyone
      with the key and your files can read them.
    </p>
    <button class="button primary large" onclick={() => (asking = true)}>I have kept it</button>
  </Gate>
{/if}

<style>
  output {
    font: 16px / 1.7 var(--font-code);
    letter-spacing: 0.08em;
    text-align: center;
    word-break: break-all;
    -webkit-user-select: all;
    user-select: all;
  }
</style>
