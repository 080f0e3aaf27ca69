<script lang="ts">
  import Gate from "../../components/Gate.svelte";
  import Verify, { LEAD } from "./Verify.svelte";

  const { onback }: { onback: () => void } = $props();
</script>

<Gate wide title="Verify a bundle" lead={LEAD}>
  <Verify />
  <button class="button quiet" onclick={onback}>Back</button>
</Gate>
