<script lang="ts">
  import Await from "../../components/Await.svelte";
  import Empty from "../../components/Empty.svelte";
  import Sheet from "../../components/Sheet.svelte";
  import { call } from "../../lib/api";
  import { EyeOff } from "../../lib/icons";
  import { Loaded } from "../../lib/load.svelte";
  import { getSession } from "../../lib/session.svelte";

  const { turn, onclose }: { turn: number; onclose: () => void } = $props();
  const session = getSession();
  const given = new Loaded(() => call("given", { session: session.id, turn }));
  const ROLES: Record<string, string> = {
    system: "Instructions from UMC Vault",
    user: "Sent for you",
    assistant: "The model’s earlier reply",
  };
</script>

<Sheet
  wide
  title="What the model was given"
  lead="Everything that it saw for this reply, word for word."
  {onclose}
>
  <Await data={given}>
    {#snippet children(messages)}
      {#each messages as { role, text }, index (index)}
        <details open>
          <summary class="label">{ROLES[role] ?? role}</summary>
          <pre dir="auto">{text}</pre>
        </details>
      {:else}
        <Empty
          icon={EyeOff}
          title="Nothing to show"
          text="This reply was pasted in or is from before the app was last opened, or something that the model saw has since been forgotten or erased."
        />
      {/each}
    {/snippet}
  </Await>
</Sheet>
