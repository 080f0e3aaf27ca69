<!-- Needs no vault, so it also shows while the app is locked. -->
<script lang="ts" module>
  export const LEAD =
    "A bundle is an engagement’s record, exported as one signed file. Check that nobody has altered one, or a receipt, certificate or index.";
</script>

<script lang="ts">
  import Field from "../../components/Field.svelte";
  import FileField from "../../components/FileField.svelte";
  import Notice from "../../components/Notice.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call, type Picked } from "../../lib/api";
  import { onDrop, submit } from "../../lib/input";
  import { ownTask } from "../../lib/task.svelte";
  import { sentence } from "../../lib/text";
  import type { Verified } from "../../lib/types";
  import Verdict from "./Verdict.svelte";

  const task = ownTask();
  let file = $state.raw<Picked>();
  let earlier = $state.raw<Picked>();
  let signer = $state("");
  let passphrase = $state("");
  let encrypted = $state(false);
  let verdict = $state.raw<{ verified: Verified; name: string; signerKnown: boolean }>();

  async function verify() {
    if (!file) return;
    const { handle, name } = file;
    const expected = {
      extends: earlier?.handle ?? null,
      signer: signer.trim() || null,
      passphrase: passphrase || null,
    };
    await task.runJob(async (job) => {
      verdict = undefined;
      verdict = {
        verified: await call("verify", { file: handle, ...expected, job }),
        name,
        signerKnown: !!expected.signer,
      };
    });
    encrypted ||= task.failure?.code === "needs_passphrase";
  }

  function choose(picked?: Picked) {
    if (task.busy) return;
    [file, passphrase, encrypted] = [picked, "", false];
    void verify();
  }

  function compareWith(picked?: Picked) {
    if (task.busy) return;
    earlier = picked;
    void verify();
  }

  onDrop(([dropped]) => choose(dropped));
</script>

<form class="stack" onsubmit={submit(verify)} oninput={() => (verdict = undefined)}>
  <div class="list">
    <FileField
      label="File to verify"
      action="Choose a file…"
      hint="Or drop it on this window."
      purpose="evidence"
      bind:file={() => file, choose}
    />
    <div class="row">
      <div class="grow">
        <FileField
          label="An earlier bundle or receipt (optional)"
          action="Choose the earlier one…"
          hint="Shows that history wasn’t rewritten since."
          purpose="evidence"
          bind:file={() => earlier, compareWith}
        />
      </div>
      {#if earlier}<button type="button" class="button quiet" onclick={() => compareWith()}>
          Clear
        </button>{/if}
    </div>
    <div class="row bottom wrap">
      <div class="grow">
        <Field label="Expected fingerprint (optional)" placeholder="SHA256:…" bind:value={signer} />
      </div>
      {#if encrypted}
        <div class="grow">
          <Field label="The bundle’s passphrase" type="password" required focused bind:value={passphrase} />
        </div>
      {/if}
      <button class="button primary" disabled={!file || task.busy}>Verify</button>
    </div>
  </div>
</form>

{#if task.busy}
  <TaskStatus {task} doing="Verifying" />
{:else if task.failure?.code === "needs_passphrase"}
  <Notice>This bundle is encrypted. Enter its passphrase.</Notice>
{:else if task.failure}
  <Notice tone="bad"><strong>Not verified.</strong> {sentence(task.failure.message)}</Notice>
{:else if verdict}
  <Verdict {...verdict} />
{/if}
