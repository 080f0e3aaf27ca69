<script lang="ts">
  import Field from "../../components/Field.svelte";
  import Select from "../../components/Select.svelte";
  import { submit } from "../../lib/input";
  import type { Api, Assistant } from "../../lib/types";
  import { workspace } from "../../lib/workspace.svelte";

  const { onuse }: { onuse: (assistant: Assistant, key: string | null) => void } = $props();

  const APIS: Record<Api, string> = {
    openai: "OpenAI, Azure or compatible",
    ollama: "Ollama",
    anthropic: "Anthropic",
  };
  const ADDRESSES: Record<Api, string> = {
    openai: "https://api.openai.com/v1",
    ollama: "http://127.0.0.1:11434",
    anthropic: "https://api.anthropic.com",
  };

  const assistant = workspace.model?.assistant;
  const current =
    assistant?.mode === "model" && assistant.choice.kind === "server" ? assistant.choice : undefined;
  let api = $state(current?.api ?? "openai");
  let url = $state(current?.url ?? "");
  let model = $state(current?.model ?? "");
  let key = $state("");

  const use = () =>
    onuse(
      { mode: "model", choice: { kind: "server", api, url: url.trim(), model: model.trim() } },
      key.trim() || null,
    );
</script>

<form class="card stack" onsubmit={submit(use)}>
  <div class="pair">
    <Select label="Kind of server" options={APIS} bind:value={api} />
    <Field label="Address" placeholder={ADDRESSES[api]} required bind:value={url} />
  </div>
  <div class="pair">
    <Field label="Model name" required bind:value={model} />
    <Field
      label="Access key"
      type="password"
      placeholder={workspace.model?.has_key && url === current?.url
        ? "Stored. Leave empty to keep it"
        : "If the server needs one"}
      bind:value={key}
    />
  </div>
  <div class="row wrap">
    <p class="grow small muted">Nothing goes to another computer until you allow it, for each engagement.</p>
    <button class="button primary">Use this server</button>
  </div>
</form>
