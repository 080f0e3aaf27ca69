<!-- The open conversation's turns, and keeping the user's place among them. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import Markdown from "../../components/Markdown.svelte";
  import More from "../../components/More.svelte";
  import Progress from "../../components/Progress.svelte";
  import { RESET } from "../../lib/conversation.svelte";
  import { ArrowDown } from "../../lib/icons";
  import { getSession } from "../../lib/session.svelte";
  import { workspace } from "../../lib/workspace.svelte";
  import { timeLeft } from "../../lib/sources";
  import { beforeToday, viewStart } from "../../lib/turns";
  import Message from "./Message.svelte";
  import Standing from "./Standing.svelte";
  import Turn from "./Turn.svelte";

  const { withAnchors }: { withAnchors: boolean } = $props();

  const NEAR_END_PX = 60;
  const ABOVE_ANSWER_PX = 12;
  const session = getSession();
  const { conversation } = session;
  const pending = $derived(conversation.pending);
  const job = $derived(pending?.job);
  const replaced = $derived(pending?.replaces ?? Infinity);
  const turns = $derived(conversation.turns.filter((turn) => turn.id < replaced));
  const oldest = $derived(conversation.turns[0]?.id);
  const talking = $derived(turns.length > 0 || job !== undefined);
  const viewAt = $derived(viewStart(turns, conversation.viewFrom));
  /** Someone who comes back on another day is told where things stand at the place where they go on. */
  const standingAt = $derived(
    session.overview?.state || session.overview?.since_last_time ? beforeToday(turns) : 0,
  );

  let thread: HTMLElement;
  let following = $state(true);
  let lastTop = 0;

  function toEnd() {
    following = true;
    thread.scrollTop = thread.scrollHeight;
    lastTop = thread.scrollTop;
  }

  const isNearEnd = () => thread.scrollHeight - thread.scrollTop - thread.clientHeight < NEAR_END_PX;

  /** Keeps up with a reply as it is written. What comes after it never pushes its start out of sight. */
  function follow() {
    const answer = thread.querySelector<HTMLElement>(".turn:last-child > .answer");
    if (!answer) return toEnd();
    thread.scrollTop = Math.max(thread.scrollTop, answer.offsetTop - ABOVE_ANSWER_PX);
    [following, lastTop] = [isNearEnd(), thread.scrollTop];
  }

  // Only scrolling up stops the following: a reply that grows also moves the end away.
  function onscroll() {
    if (isNearEnd()) following = true;
    else if (thread.scrollTop < lastTop) following = false;
    lastTop = thread.scrollTop;
  }

  // Earlier turns come in above, and WebKit doesn't hold what the user reads in place.
  $effect.pre(() => {
    void oldest;
    if (untrack(() => following)) return;
    const belowTop = thread.scrollHeight - thread.scrollTop;
    void tick().then(() => following || (thread.scrollTop = thread.scrollHeight - belowTop));
  });

  $effect(() => {
    const observer = new ResizeObserver(() => following && talking && follow());
    for (const element of [thread, ...thread.children]) observer.observe(element);
    return () => observer.disconnect();
  });

  $effect(() => {
    if (job !== undefined || session.pasting !== undefined) toEnd();
  });

  $effect(() => {
    const at = turns.findIndex((turn) => turn.id === conversation.sought);
    if (at < 0) return;
    conversation.sought = undefined;
    thread.querySelectorAll(".turn")[at]?.scrollIntoView({ block: "start" });
    thread.scrollTop -= ABOVE_ANSWER_PX;
    [following, lastTop] = [isNearEnd(), thread.scrollTop];
  });
</script>

{#snippet standing()}
  {#if session.overview}<Standing overview={session.overview} {withAnchors} />{/if}
{/snippet}

<!-- What goes below so many turns. -->
{#snippet marks(above: number)}
  {#if above === viewAt}
    <p class="view small muted">
      The model’s view starts here. Earlier turns come back when they bear on a message.
    </p>
  {/if}
  {#if above > 0 && above === standingAt}{@render standing()}{/if}
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls by keyboard only what can take the focus) -->
<section bind:this={thread} class="scroll grow" aria-label="Conversation" tabindex="0" {onscroll}>
  <div class="reading-column stack">
    {#if standingAt === 0}{@render standing()}{/if}
    {#if conversation.hasEarlier}
      <More label="Show earlier turns" shown={turns.length} onmore={() => conversation.showEarlier()} />
    {/if}
    <div class="turns stack" role="log" aria-label="Messages" aria-busy={job !== undefined}>
      {#each turns as turn, index (turn.id)}
        {@render marks(index)}
        <Turn {turn} last={index === turns.length - 1 && job === undefined} />
      {/each}
      {@render marks(turns.length)}
      {#if pending && pending.user !== RESET}
        <article class="stack" aria-label="Reply in progress">
          <Message text={pending.user} time={pending.time} offRecord={pending.off_record} />
          <div class="prose"><Markdown source={pending.prose} /></div>
          {#each pending.cards as kind, index (index)}
            <p class="forming card small muted">
              {kind === "retrieval" ? "Looking something up…" : "Noting something to remember…"}
            </p>
          {/each}
          {#if pending.reading}
            {const { name, part, parts, done, seconds_left } = $derived(pending.reading)}
            <Progress
              doing={parts ? `Reading part ${part} of ${parts} of ${name}` : "Reading"}
              detail={seconds_left === null ? undefined : `${timeLeft(seconds_left)} left`}
              percent={Math.floor(100 * done)}
            />
          {:else}
            <p class="writing row small muted">
              <span class={["dot", { waiting: !pending.prose }]}></span>{pending.thinking
                ? "Thinking…"
                : pending.prose
                  ? "Writing…"
                  : workspace.model?.place?.at === "built_in"
                    ? "Reading…"
                    : "Waiting for the server…"}
            </p>
          {/if}
        </article>
      {/if}
    </div>
  </div>
</section>
{#if talking && !following}
  <div class="end">
    <button class="latest button icon" aria-label="Go to the latest message" onclick={toEnd}>
      <ArrowDown />
    </button>
  </div>
{/if}

<style>
  /* A reply that grows then lays out only this part of the window. */
  section {
    contain: strict;
    overflow-anchor: none;
  }
  .reading-column {
    padding-block: 18px 24px;
  }
  .view {
    display: flex;
    align-items: center;
    gap: 12px;
    text-align: center;
  }
  .view::before,
  .view::after {
    flex: 1 0 16px;
    border-top: 1px dashed var(--outline);
    content: "";
  }
  .turns {
    gap: 24px;
    margin-top: 8px;
  }
  .prose {
    font-size: var(--text-reading);
  }
  .forming {
    padding: 12px 14px;
    border-style: dashed;
  }
  .writing .dot {
    border-radius: 50%;
  }
  /* In steps, and only until words appear, since painting slows the model. */
  .waiting {
    animation: pulse 1.1s steps(2) infinite;
  }
  .end {
    position: relative;
  }
  .latest {
    position: absolute;
    top: -44px;
    left: calc(50% - 16px);
    border-radius: 50%;
  }
  @media (max-height: 480px) {
    .reading-column {
      padding-block: 12px;
    }
  }
</style>
