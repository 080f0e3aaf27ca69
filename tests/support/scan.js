// Looks for words in every file under some folders.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/** Each way that a program might write a word. */
function forms(word) {
  const spellings = [word, word.toLowerCase(), word.toUpperCase(), encodeURIComponent(word)];
  // Without its last byte, UTF-16 text reads the same in either byte order.
  return spellings.flatMap((it) => [Buffer.from(it), Buffer.from(it, "utf16le").subarray(0, -1)]);
}

/** Gives the files that were read, and a line for each word found in a file's name or content. */
export async function scan(folders, words) {
  const [files, found] = [[], []];
  for (const folder of folders) {
    for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      const places = [Buffer.from(path.slice(folder.length))];
      if (entry.isFile()) {
        places.push(await readFile(path));
        files.push(path);
      }
      const isThere = (word) => forms(word).some((form) => places.some((bytes) => bytes.includes(form)));
      found.push(...words.filter(isThere).map((word) => `${word} in ${path}`));
    }
  }
  return { files, found };
}
