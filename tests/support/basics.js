// What every part of the harness needs: its inputs, and a way to wait.

import { execFile } from "node:child_process";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";

export const PASSPHRASE = "heron lantern gravel plum";
export const CHAT_MODEL = "SmolLM2-135M-Instruct-Q8_0.gguf";

/** Long enough for a busy machine. Nothing waits this long unless it is about to fail. */
const PATIENCE_MS = Number(process.env.UMC_PATIENCE_SECONDS ?? 180) * 1000;

export function required(variable) {
  if (process.env[variable]) return process.env[variable];
  throw new Error(`${variable} isn't set; \`cargo xtask test\` builds the programs and sets it`);
}

/** Waits until `look` gives something truthy, and gives that. A throw counts as "not yet". */
export async function until(what, look, patience = PATIENCE_MS) {
  const end = Date.now() + patience;
  // The longer the wait, the less often it looks, so as not to starve what it waits for.
  for (let cause, rest = 30; ; await pause(rest), rest = Math.min(rest * 1.3, 1000)) {
    try {
      const found = await look();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > end) throw new Error(`gave up waiting for ${what}`, { cause });
  }
}

/** One step of a story. Each builds on the one before, so a failure ends the story. */
export async function step(t, name, work) {
  let passed = false;
  await t.test(name, async () => {
    await work();
    passed = true;
  });
  if (!passed) throw new Error(`the steps after “${name}” weren't run`);
}

/** Runs a program to its end, and gives what it printed. */
export async function output(program, args, options) {
  return (await promisify(execFile)(program, args, { maxBuffer: 2 ** 28, ...options })).stdout.trim();
}
