// `umc-bench` prepares the homes, passes a plan, and prints the medians of the samples that it gets back.

import { Page } from "../support/page.js";

export const plan = JSON.parse(process.argv[2]);
const samples = {};

export const keep = (name, figure) => (samples[name] ??= []).push(figure);
export const report = () => console.log(JSON.stringify(samples));

export async function unlocked(desk, home) {
  desk.env.UMC_HOME = home;
  const page = await Page.open(desk);
  await page.fill("Passphrase", plan.passphrase);
  await page.click("Unlock");
  await page.shows("Where things stand");
  return page;
}
