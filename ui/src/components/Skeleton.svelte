<!-- It waits a moment before it shows, since most reads are over by then. -->
<script lang="ts"></script>

<div class="stack" role="status">
  <span class="unseen">Loading</span>
  <i></i><i></i><i></i>
</div>

<style>
  div {
    gap: 12px;
    padding: 16px 0;
    animation: appear 0.2s 0.15s backwards;
  }
  i {
    width: 70%;
    height: 12px;
    border-radius: 6px;
    background: var(--line);
  }
  i:first-of-type {
    width: 90%;
  }
  i:last-of-type {
    width: 45%;
  }
</style>
