<script lang="ts">
  import { app } from "../../lib/app.svelte";
  import { count, moment, number } from "../../lib/format";
  import { ShieldCheck } from "../../lib/icons";
  import { sentence } from "../../lib/text";
  import type { Verified } from "../../lib/types";

  const { verified, name, signerKnown }: { verified: Verified; name: string; signerKnown: boolean } =
    $props();

  const NOUNS = {
    bundle: "bundle",
    receipt: "receipt",
    certificate: "certificate of destruction",
    index: "index",
  };
  const { what, entries, disclosed, withheld, erased, bundles } = $derived(verified);
  const names = $derived(
    app.look.sharing
      ? {}
      : { File: name, Client: verified.client, Engagement: verified.title ?? verified.session },
  );
  const facts = $derived(
    Object.entries({
      ...names,
      "Prepared by": verified.prepared_by,
      Signed: `${moment(verified.created)}, by the signer’s own clock`,
      Covers: verified.filter && sentence(verified.filter),
      Entries:
        what === "bundle"
          ? `${number(entries)} in all: ${number(disclosed)} disclosed, ${number(withheld)} withheld, ${number(erased)} erased, ${number(entries - disclosed - withheld - erased)} outside the filter`
          : entries && number(entries),
      History:
        verified.extends !== null &&
        `Continues the earlier record of ${count(verified.extends, "entry", "entries")}, unaltered`,
    }).filter(([, value]) => value),
  );
</script>

<section class="list" aria-label="Result">
  <div class="row top" role="status">
    <span class="badge good"><ShieldCheck /></span>
    <div>
      <h2>This {NOUNS[what]} is intact</h2>
      <p class="small muted">
        {signerKnown
          ? "It was signed by the key that you expected."
          : "To know whose key signed it, compare the fingerprint with one that you got by another route."}
      </p>
    </div>
  </div>
  <dl class="facts">
    {#each facts as [term, value] (term)}<dt>{term}</dt>
      <dd><bdi>{value}</bdi></dd>{/each}
    <dt>Fingerprint</dt>
    <dd><code>{verified.fingerprint}</code></dd>
  </dl>
  {#each bundles as { file, fingerprint, found }, index (index)}
    <div class="row">
      <div class="grow">
        <p>{app.look.sharing ? `Bundle ${index + 1}` : file}</p>
        <code class="muted">{fingerprint}</code>
      </div>
      <span class="tag {found ? 'good' : 'caution'}">{found ? "Matches" : "Not beside the index"}</span>
    </div>
  {/each}
</section>

<style>
  h2 {
    font-size: var(--text-reading);
  }
</style>
