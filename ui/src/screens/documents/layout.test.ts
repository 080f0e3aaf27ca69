import { expect, test } from "vitest";
import { layOut, type Written } from "./layout";
import { markPassages } from "./passages";

/** Struck text in angle brackets, and marked text in square ones. */
function spelt(written: Written) {
  const stretches = written.map(({ runs, marked }) => {
    const text = runs.map(({ text, struck }) => (struck ? `<${text}>` : text)).join("");
    return marked ? `[${text}]` : text;
  });
  return stretches.join("");
}

/** A table is a list of rows, and its header is in capitals. */
function shown(page: string, passages: string[] = []) {
  return layOut(markPassages(page, passages).parts).map((block) =>
    "text" in block
      ? spelt(block.text)
      : block.rows.map(({ cells, isHeader }) =>
          cells.map((it) => (isHeader ? spelt(it).toUpperCase() : spelt(it))),
        ),
  );
}

test("struck text loses its tildes, wherever a passage begins or ends", () => {
  const page = "It is ~~3~~6 months. ~~No pets. No bikes.~~ Keys";
  expect(shown(page)).toEqual(["It is <3>6 months. <No pets. No bikes.> Keys"]);
  expect(shown(page, ["~~3~~6 months"])).toEqual(["It is [<3>6 months]. <No pets. No bikes.> Keys"]);
  expect(shown(page, ["No bikes.~~ Keys"])).toEqual(["It is <3>6 months. <No pets. >[<No bikes.> Keys]"]);
});

test("other tildes and bars stay as they are", () => {
  const tildes = ["~~~~~~~~", "~~~ Part 2 ~~~", "a ~~ b ~~ c", "~~one\ntwo~~", "~5 to ~6"];
  for (const page of [...tildes, "Leeds | York\nDear Ines,", "a|b\nc|d", "  Indented \\| bar"])
    expect(shown(page)).toEqual([page]);
});

test("a table keeps its empty cells, its bars and its marks", () => {
  const page = "Fees\n\nItem | Was | Now\n--- | --- | ---\nKeys \\| locks | ~~30~~ | 40\n| | 5 | |\n\nPaid.";
  const rows = [
    ["ITEM", "WAS", "NOW"],
    ["Keys | locks", "[<30>]", "[40]"],
    ["", "5", ""],
  ];
  expect(shown(page, ["~~30~~ | 40"])).toEqual(["Fees", rows, "Paid."]);
});
