/** A shorter piece of a passage could be found in the wrong place. */
const SHORTEST_PIECE = 12;

export interface Part {
  text: string;
  marked: boolean;
}

/** Where a passage is. One that has masks in it, or a table's header before it, is found piece by piece. */
function placesOf(page: string, passage: string) {
  const pieces = passage.split(/\n|\[removed\]/).filter((piece) => piece.length >= SHORTEST_PIECE);
  const places: { start: number; end: number }[] = [];
  for (const piece of page.includes(passage) ? [passage] : pieces) {
    const start = page.indexOf(piece, places.at(-1)?.end);
    if (start >= 0) places.push({ start, end: start + piece.length });
  }
  return places;
}

/** Cuts a page into plain and marked parts. `missing` are the passages of which it holds nothing. */
export function markPassages(page: string, passages: string[]) {
  const places = passages.flatMap((passage) => placesOf(page, passage)).sort((a, b) => a.start - b.start);
  const parts: Part[] = [];
  let at = 0;
  for (const { start, end } of places) {
    if (end <= at) continue;
    const last = parts.at(-1);
    if (last && !page.slice(at, start).trim()) last.text += page.slice(at, end);
    else
      parts.push(
        { text: page.slice(at, start), marked: false },
        { text: page.slice(start, end), marked: true },
      );
    at = end;
  }
  parts.push({ text: page.slice(at), marked: false });
  return { parts, missing: passages.filter((passage) => !placesOf(page, passage).length) };
}
