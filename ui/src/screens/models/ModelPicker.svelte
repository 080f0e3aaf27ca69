<!-- Sets up whichever way to work the user picks. -->
<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Notice from "../../components/Notice.svelte";
  import Setting from "../../components/Setting.svelte";
  import TaskStatus from "../../components/TaskStatus.svelte";
  import { call } from "../../lib/api";
  import { app } from "../../lib/app.svelte";
  import { size } from "../../lib/format";
  import { Loaded } from "../../lib/load.svelte";
  import type { Assistant } from "../../lib/types";
  import { TRIAL_WARNING } from "../../lib/words";
  import { workspace } from "../../lib/workspace.svelte";
  import LocalPrograms from "./LocalPrograms.svelte";
  import ServerForm from "./ServerForm.svelte";
  import { setup } from "./setup.svelte";
  import Ways, { type Way } from "./Ways.svelte";

  const { onchosen }: { onchosen: () => void } = $props();

  const NEED_NETWORK: Way[] = ["download", "local", "server"];
  const { task } = setup;
  const offers = new Loaded(() => call("model_offers"));
  const current = workspace.model?.assistant;
  let way = $state<Way>(current?.mode === "model" ? current.choice.kind : (current?.mode ?? "file"));
  const barred = $derived(app.status?.policy.no_network && NEED_NETWORK.includes(way));

  async function choose(...how: Parameters<typeof setup.use>) {
    if (await setup.use(...how)) onchosen();
  }
  const use = (assistant: Assistant, key: string | null = null) =>
    choose((job) => call("use_model", { assistant, key, job }));

  const pickFile = () =>
    choose(async (job) => {
      const [file] = await call("pick", { purpose: "model" });
      return call("use_model_file", { file: file.handle, job });
    });
</script>

<Ways bind:way onchange={() => (task.failure = undefined)} />

<TaskStatus
  {task}
  doing={setup.downloading ? "Downloading the model" : "Getting the model ready"}
  unit={setup.downloading ? size : undefined}
/>

<fieldset class="stack" disabled={task.busy}>
  {#if barred}
    <Notice>Your organisation’s policy allows no network connections.</Notice>
  {:else if way === "file"}
    <Await data={offers}>
      {#snippet children({ files })}
        <div class="list">
          {#each files as { name, choice, megabytes, trial }, index (choice)}
            <Setting
              label={name}
              hint="{size(megabytes * 1e6)}. {trial
                ? TRIAL_WARNING
                : 'Runs on this computer; nothing leaves it.'}"
            >
              <button
                class={["button", { primary: index === 0 }]}
                onclick={() => use({ mode: "model", choice })}
              >
                Use this model
              </button>
            </Setting>
          {/each}
          <Setting
            label={files.length ? "Another file" : "Open a model file"}
            hint="Its name ends in .gguf. It runs inside UMC Vault, and nothing leaves this computer."
          >
            <button class="button" onclick={pickFile}>Choose a file…</button>
          </Setting>
        </div>
      {/snippet}
    </Await>
  {:else if way === "download"}
    <Await data={offers}>
      {#snippet children({ downloads })}
        <div class="list">
          {#each downloads as { id, name, bytes, licence, note, fits } (id)}
            <Setting label={name} hint="{note} {size(bytes)}, {licence} licence.">
              {#if !fits}<span class="tag caution">Needs more memory than this computer has</span>{/if}
              <button
                class={["button", { primary: fits }]}
                onclick={() => choose((job) => call("download_model", { id, job }), true)}
              >
                Download…
              </button>
            </Setting>
          {/each}
        </div>
        <p class="small muted">No client’s text is sent. A download that stops picks up where it left off.</p>
      {/snippet}
    </Await>
  {:else if way === "local"}
    <LocalPrograms onuse={use} />
  {:else if way === "server"}
    <ServerForm onuse={use} />
  {:else if way === "clipboard"}
    <div class="list">
      <Setting
        label="Through the clipboard"
        hint="You copy a briefing (your message, with this engagement’s memory) into a chat site that your firm allows, and paste the reply back. Each briefing needs your yes, and is logged."
      >
        <button class="button primary" onclick={() => use({ mode: "clipboard" })}>Use copy and paste</button>
      </Setting>
    </div>
  {:else}
    <div class="list">
      <Setting
        label="A sealed notebook"
        hint="Keep notes, anchors, documents and deadlines yourself, with the same record."
      >
        <button class="button primary" onclick={() => use({ mode: "notes_only" })}>Use notes only</button>
      </Setting>
    </div>
  {/if}
</fieldset>

<style>
  fieldset {
    min-height: 160px;
  }
</style>
