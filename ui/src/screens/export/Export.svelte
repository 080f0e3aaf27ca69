<script lang="ts">
  import CopyButton from "../../components/CopyButton.svelte";
  import NewPassphrase from "../../components/NewPassphrase.svelte";
  import Notice from "../../components/Notice.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import { call } from "../../lib/api";
  import { focus } from "../../lib/input";
  import { getSession } from "../../lib/session.svelte";
  import { ownTask } from "../../lib/task.svelte";
  import type { Exported } from "../../lib/types";
  import { defaultFilter } from "./filter";
  import FilterFields from "./FilterFields.svelte";
  import Panes from "./Panes.svelte";
  import Preview from "./Preview.svelte";
  import Totals from "./Totals.svelte";
  import Withholding from "./Withholding.svelte";

  const { onclose }: { onclose: () => void } = $props();
  const session = getSession();
  const task = ownTask();

  let filter = $state(defaultFilter());
  let encrypted = $state(false);
  let passphrase = $state("");
  let exported = $state.raw<Exported>();

  const write = () =>
    task.runJob(async (job) => {
      exported = await session.write(
        call("export", { session: session.id, filter, passphrase: encrypted ? passphrase : null, job }),
      );
    });
</script>

<Sheet
  wide={!exported}
  title="Export the record"
  lead="This makes a bundle: one signed file with the record and a report, which anyone can check without this app."
  {onclose}
>
  {#if exported}
    {const { path, fingerprint, sha256 } = $derived(exported)}
    <Notice tone="good"><strong>The bundle was saved.</strong></Notice>
    <dl class="facts">
      <dt>File</dt>
      <dd>{path}</dd>
      <dt>Signing key</dt>
      <dd><code>{fingerprint}</code></dd>
      <dt>File’s checksum</dt>
      <dd><code>{sha256}</code></dd>
    </dl>
    <p class="muted">
      Send the key’s fingerprint{encrypted ? " and the passphrase" : ""} by another route, so that the reader can
      tell the bundle is yours.
    </p>
    <div class="row end">
      <CopyButton label="Copy fingerprint" text={() => fingerprint} />
      <button class="button primary" onclick={onclose} {@attach focus}>Done</button>
    </div>
  {:else}
    <Panes {task} action="Export bundle…" doing="Writing the bundle" onsubmit={write} oncancel={onclose}>
      {#snippet fields()}
        <FilterFields bind:filter />
        <label class="check">
          <input type="checkbox" bind:checked={encrypted} />Protect with a passphrase
        </label>
        {#if encrypted}<NewPassphrase label="Passphrase for the bundle" bind:value={passphrase} />{/if}
      {/snippet}
      <Preview {filter} read={(filter, job) => call("preview_export", { session: session.id, filter, job })}>
        {#snippet children(preview, again)}
          <Totals previews={[preview]} />
          <Withholding session={session.id} {preview} {filter} onchange={again} />
        {/snippet}
      </Preview>
    </Panes>
  {/if}
</Sheet>
