// axe-core finds no violation on any screen, in either theme.

import assert from "node:assert/strict";
import test from "node:test";
import axe from "axe-core";
import { tour } from "./support/tour.js";
import { User } from "./support/user.js";

/** Runs in the page. The theme is set as the app sets it, and put back. */
async function audit() {
  const { dataset } = document.documentElement;
  const [found, before] = [[], dataset.theme];
  for (const theme of ["light", "dark"]) {
    dataset.theme = theme;
    // Colours are judged as they end up, not part-way through a fade.
    for (const animation of document.getAnimations()) {
      if (animation.effect.getTiming().iterations === Infinity) animation.cancel();
      else animation.finish();
    }
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    for (const { id, nodes } of violations) {
      found.push(...nodes.map(({ html, failureSummary }) => `${theme}, ${id}: ${html} ${failureSummary}`));
    }
  }
  dataset.theme = before;
  return found;
}

test("every screen passes axe-core in both themes", async (t) => {
  const user = await User.arrive(t);
  const { page } = user;
  const violations = async () => {
    if (!(await page.run(() => "axe" in window))) await page.run(`() => { ${axe.source} }`);
    return page.run(audit);
  };
  await tour(user, (screen) => t.test(screen, async () => assert.deepEqual(await violations(), [])));

  await page.run(() => void document.querySelector("main").append(document.createElement("button")));
  assert.match((await violations()).join(), /button-name/, "a fault that was put there wasn't found");
});
