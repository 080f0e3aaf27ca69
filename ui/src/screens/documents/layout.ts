// A page's text as it is shown: what the readers write as tables and struck text is drawn so.

import type { Part } from "./passages";

/** The readers' marks hug their words and stay on one line. A longer row of tildes is the writer's own. */
const STRUCK = /~{3,}|~~(?=\S)(.*?[^\s~])~~/g;
const STRIKE_LENGTH = "~~".length;
/** Two or more lines with bars between their cells. */
const TABLE = /^(?:(?=\| |.* \|(?: |$)).+(?:\n|$)){2,}/gm;
const CELL = /(?:\\\||[^|])+/g;
const RULE = /^[\s|:-]*---[\s|:-]*$/;
/** A longer table stays text, since drawing it would freeze the window. */
const MOST_TABLE_CHARS = 100_000;

/** What is true of a character. */
const [MARKED, IS_STRUCK, HIDDEN] = [1, 2, 4];

export type Written = { marked: boolean; runs: { text: string; struck: boolean }[] }[];
type Block = { text: Written } | { rows: { cells: Written[]; isHeader: boolean }[] };

class Page {
  readonly text: string;
  readonly #looks: Uint8Array;

  constructor(parts: Part[]) {
    this.text = parts.map(({ text }) => text).join("");
    this.#looks = new Uint8Array(this.text.length);
    let at = 0;
    for (const { text, marked } of parts) this.#looks.fill(marked ? MARKED : 0, at, (at += text.length));
    for (const { 0: whole, 1: words, index } of this.text.matchAll(STRUCK)) {
      if (!words) continue;
      this.#add(IS_STRUCK, index, whole.length);
      for (const start of [index, index + STRIKE_LENGTH + words.length])
        this.#add(HIDDEN, start, STRIKE_LENGTH);
    }
  }

  #add(look: number, start: number, length: number) {
    for (let at = start; at < start + length; at++) this.#looks[at] = (this.#looks[at] ?? 0) | look;
  }

  /** A piece of the page that begins at `start`, without its `lead` and the space after it. */
  written(start: number, piece: string, lead: RegExp): Written {
    const end = start + piece.trimEnd().length;
    const written: Written = [];
    for (let from = start + (lead.exec(piece)?.[0].length ?? 0), to = from; from < end; from = to) {
      const look = this.#looks[from] ?? 0;
      while (to < end && this.#looks[to] === look) to++;
      if (look & HIDDEN) continue;
      const [marked, last] = [Boolean(look & MARKED), written.at(-1)];
      const run = { text: this.text.slice(from, to), struck: Boolean(look & IS_STRUCK) };
      if (last?.marked === marked) last.runs.push(run);
      else written.push({ marked, runs: [run] });
    }
    return written;
  }

  rows(start: number, table: string) {
    for (const { index } of table.matchAll(/\\\|/g)) this.#add(HIDDEN, start + index, 1);
    const lines = [...table.matchAll(/.+/g)];
    return lines.flatMap(({ 0: line, index }, number) => {
      if (RULE.test(line)) return [];
      const cells = [...line.matchAll(CELL)].map((it) =>
        this.written(start + index + it.index, it[0], /^\s*/),
      );
      return { cells, isHeader: RULE.test(lines[number + 1]?.[0] ?? "") };
    });
  }
}

/** Cuts a page into text and tables. A marked part may begin or end anywhere in them. */
export function layOut(parts: Part[]): Block[] {
  const page = new Page(parts);
  const blocks: Block[] = [];
  let done = 0;
  function addTextUpTo(end: number) {
    const text = page.written(done, page.text.slice(done, end), /^\n*/);
    if (text.length) blocks.push({ text });
  }
  for (const { 0: table, index } of page.text.matchAll(TABLE)) {
    if (table.length > MOST_TABLE_CHARS) continue;
    addTextUpTo(index);
    blocks.push({ rows: page.rows(index, table) });
    done = index + table.length;
  }
  addTextUpTo(page.text.length);
  return blocks;
}
