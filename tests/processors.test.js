// The engine on older processors, which qemu imitates. A worker is started directly, since what an emulated
// program starts isn't emulated.
//
// UMC_BIN can name the program of a package, which has a build of the engine for each kind of processor.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { CHAT_MODEL, required } from "./support/basics.js";

const UMC = realpathSync(required("UMC_BIN"));
const isPackage = existsSync(join(dirname(UMC), "libggml.so"));
const emulated = (processor) => ["qemu-x86_64", "-cpu", processor, UMC];
const EMBED = {
  orders: [
    { LoadEmbedder: { path: join(required("UMC_MODELS"), "e5-small-v2-Q8_0.gguf") } },
    { Embed: ["query: When is the rent due?"] },
  ],
  kind: "Vectors",
};

/** A worker's first answer that is of this kind, or a failure. Each message follows its length. */
async function answer([program, ...args], role, { orders = [], kind = "Instructions", cwd } = {}) {
  const worker = spawn(program, [...args, `--worker=${role}`], { cwd, stdio: ["pipe", "pipe", "ignore"] });
  for (const order of orders) {
    const [length, message] = [Buffer.alloc(4), Buffer.from(JSON.stringify(order))];
    length.writeUInt32LE(message.length);
    worker.stdin.write(Buffer.concat([length, message]));
  }
  let said = Buffer.alloc(0);
  for await (const more of worker.stdout) {
    said = Buffer.concat([said, more]);
    while (said.length >= 4 && said.length >= 4 + said.readUInt32LE()) {
      const message = JSON.parse(said.subarray(4, 4 + said.readUInt32LE()));
      said = said.subarray(4 + said.readUInt32LE());
      if (!message[kind] && !message.Failed) continue;
      worker.stdin.end();
      return message;
    }
  }
  assert.fail(`the ${role} worker ended without an answer`);
}

async function scratch(t) {
  const folder = await mkdtemp(join(tmpdir(), "umc-"));
  t.after(() => rm(folder, { recursive: true }));
  return folder;
}

async function packageChatsOnTheOldest(t) {
  const model = { path: join(required("UMC_MODELS"), CHAT_MODEL), digest: "0".repeat(64), context: 512 };
  const messages = [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Say hello." },
  ];
  const orders = [
    { LoadChat: { ...model, system: messages[0].content, aside: [], cache: await scratch(t) } },
    { Reply: { messages, max_tokens: 1 } },
  ];
  assert.match((await answer(emulated("Opteron_G1"), "chat", { orders, kind: "Text" })).Text, /^H(ello|i)/);
}

async function packageRunsOnEach() {
  const [here] = (await answer([UMC], "embed", EMBED)).Vectors;
  const newest = { Opteron_G1: undefined, Nehalem: "SSSE3", SandyBridge: "AVX", Haswell: "AVX2" };
  for (const [processor, wanted] of Object.entries(newest)) {
    const { Instructions: used } = await answer(emulated(processor), "instructions");
    assert.equal(
      Object.values(newest).findLast((name) => used.includes(name)),
      wanted,
    );
    const [there] = (await answer(emulated(processor), "embed", EMBED)).Vectors;
    assert.ok(there.reduce((sum, part, at) => sum + part * here[at], 0) > 0.997, processor);
  }
}

async function packageLoadsOnlyWhatIsBesideIt(t) {
  const folder = await scratch(t);
  const [program, working] = ["program", "working"].map((name) => join(folder, name));
  await Promise.all([mkdir(program), mkdir(working)]);
  for (const name of await readdir(dirname(UMC))) {
    if (name !== "umc" && !name.includes(".so")) continue;
    await copyFile(join(dirname(UMC), name), join(name.includes("-cpu-") ? working : program, name));
  }
  for (const role of ["instructions", "embed", "chat"]) {
    assert.deepEqual(await answer([join(program, "umc")], role, { cwd: working }), { Failed: "Libraries" });
  }
}

async function linkedEngineSaysWhatIsLacking() {
  for (const processor of ["Opteron_G1", "SandyBridge"]) {
    const [qemu, ...args] = emulated(processor);
    assert.match((await promisify(execFile)(qemu, [...args, "--version"])).stdout, /^umc \d/);
    assert.deepEqual(await answer(emulated(processor), "embed", EMBED), { Failed: "Processor" });
    assert.deepEqual(await answer(emulated(processor), "chat"), { Failed: "Processor" });
  }
  assert.ok((await answer(emulated("Haswell"), "instructions")).Instructions.includes("AVX2"));
}

const options = { skip: process.arch !== "x64" };
if (isPackage) {
  test("a package uses what each processor has, and gives the same vectors", options, packageRunsOnEach);
  test("a package runs a chat model on the first x86-64 processor", options, packageChatsOnTheOldest);
  test("a package takes no library from the working directory", packageLoadsOnlyWhatIsBesideIt);
} else {
  test("an engine that is linked in refuses a processor without AVX2", options, linkedEngineSaysWhatIsLacking);
}
