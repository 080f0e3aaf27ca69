<!-- The centred column of the screens that come before the workspace. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import icon from "../../../icons/icon.svg";

  type Props = { title: string; lead?: string; step?: string; wide?: boolean; children: Snippet };
  const { title, lead, step, wide, children }: Props = $props();
</script>

<main class="scroll">
  <div class={["stack column", { wide }]}>
    <header class="stack tight">
      <img src={icon} alt="" class={{ minor: step || wide }} />
      {#if step}<p class="label">{step}</p>{/if}
      <h1>{title}</h1>
      {#if lead}<p class="muted">{lead}</p>{/if}
    </header>
    {@render children()}
  </div>
</main>

<style>
  main {
    display: flex;
    height: 100%;
    background: radial-gradient(90% 60% at 50% 0, var(--accent-soft), var(--page));
  }
  .column {
    --control: 38px;
    width: min(440px, 100%);
    margin: auto;
    padding: 28px 20px 48px;
    animation: appear 0.25s;
  }
  .wide {
    --control: 32px;
    width: min(720px, 100%);
  }
  header {
    align-items: center;
    margin-bottom: 8px;
    text-align: center;
    text-wrap: balance;
  }
  h1 {
    font-size: 24px;
  }
  img {
    width: 84px;
    height: 84px;
    margin-bottom: 8px;
  }
  .minor {
    width: 48px;
    height: 48px;
    margin-bottom: 2px;
  }
  @media (max-height: 480px) {
    img {
      display: none;
    }
  }
</style>
