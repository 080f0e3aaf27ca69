<script lang="ts">
  import { day, daysUntil, fromToday, toDate } from "../../lib/format";
  import type { Deadline } from "../../lib/types";
  import { workspace } from "../../lib/workspace.svelte";

  const { deadline }: { deadline: Deadline } = $props();
  const { date, session, text, anchor } = $derived(deadline);
  const days = $derived(daysUntil(date));
</script>

<li class="row tinted" style:--colour={session.colour}>
  <span class="leaf" aria-hidden="true">
    <span>{day(date).split(" ")[1]}</span><strong>{toDate(date).getDate()}</strong>
  </span>
  <div class="grow">
    <p class="clamp" dir="auto">{text}</p>
    <p class="source row wrap small muted">
      <button class="link" onclick={() => workspace.open(session.id)}>
        <bdi>{session.client}</bdi> · <bdi>{session.title}</bdi>
      </button>
      <span><time datetime={date}>{day(date)}</time> · from {anchor ? "an anchor" : "the status"}</span>
    </p>
  </div>
  <span class="tag {days < 0 || days > 7 ? 'plain' : days > 1 ? 'caution' : 'bad'}">{fromToday(date)}</span>
</li>

<style>
  li {
    gap: 14px;
    padding-block: 10px;
  }
  .leaf {
    display: grid;
    flex: none;
    place-content: center;
    width: 44px;
    height: 44px;
    border-radius: 9px;
    background: var(--tint);
    color: var(--tint-text);
    font-size: 11px;
    line-height: 1.2;
    text-align: center;
    text-transform: uppercase;
  }
  strong {
    font-size: 17px;
  }
  .source {
    gap: 0 12px;
  }
  .link {
    color: var(--tint-text);
  }
</style>
