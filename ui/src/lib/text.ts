// Finishing and comparing texts. Apart from `format`, whose formatters take too long to make at launch.

/** Some of the shell's texts start in lower case or lack a full stop. A whole sentence stays as it is. */
export const sentence = (text: string) =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?…]["”]?$/.test(text) ? "" : ".");

const fold = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether the text holds every word of the query, whatever the case and accents. */
export function matches(text: string, query: string) {
  const folded = fold(text);
  return fold(query)
    .split(/\s+/)
    .every((word) => folded.includes(word));
}
