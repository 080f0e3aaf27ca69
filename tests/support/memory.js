// Looks for words in the memory of running programs.

import { open, readFile } from "node:fs/promises";
import { output } from "./basics.js";

const PAGE = 4096;
/** Of a page's entry in `pagemap`: it is in RAM, or in swap. */
const IN_USE = 0b1100_0000;

/** Each run of writable pages that the process has used. The web view reserves far more than that. */
async function* used(pid) {
  const [memory, pages] = [await open(`/proc/${pid}/mem`), await open(`/proc/${pid}/pagemap`)];
  const read = async (file, position, length) =>
    (await file.read({ buffer: Buffer.alloc(length), position })).buffer;
  for (const [, from, to] of (await readFile(`/proc/${pid}/maps`, "utf8")).matchAll(/^(\w+)-(\w+) rw/gm)) {
    const [first, end] = [from, to].map((address) => parseInt(address, 16) / PAGE);
    const entries = await read(pages, first * 8, (end - first) * 8);
    for (let page = first, start = first; page <= end; page++) {
      if (entries[(page - first) * 8 + 7] & IN_USE) continue;
      // A region may have been given back since the list was read.
      if (page > start) yield await read(memory, start * PAGE, (page - start) * PAGE).catch(() => Buffer.alloc(0));
      start = page + 1;
    }
  }
  await Promise.all([memory.close(), pages.close()]);
}

/** Whether any process that `pgrep` finds with these options holds the words, as UTF-8 or UTF-16. */
export async function inMemory(options, words) {
  let found = false;
  for (const pid of (await output("pgrep", options.map(String))).split("\n")) {
    for await (const bytes of used(pid)) found ||= bytes.includes(words) || bytes.includes(words, "utf16le");
  }
  return found;
}
