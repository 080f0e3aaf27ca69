/** Cuts a page into plain and marked parts. `missing` are passages that it doesn't hold to the letter, such as masked ones. */
export function markPassages(page: string, passages: string[]) {
  const places = passages
    .map((text) => ({ text, start: page.indexOf(text) }))
    .sort((a, b) => a.start - b.start);
  const parts: { text: string; marked: boolean }[] = [];
  let at = 0;
  for (const { text, start } of places) {
    const end = start + text.length;
    if (start < 0 || end <= at) continue;
    parts.push(
      { text: page.slice(at, start), marked: false },
      { text: page.slice(Math.max(at, start), end), marked: true },
    );
    at = end;
  }
  parts.push({ text: page.slice(at), marked: false });
  return { parts, missing: places.filter(({ start }) => start < 0).map(({ text }) => text) };
}
