import { expect, test } from "vitest";
import { markPassages } from "./passages";

test("overlapping passages mark the page without repeating it", () => {
  const page = "one two three four five";
  const { parts, missing } = markPassages(page, ["three four", "two three", "two", "six"]);
  expect(parts.map(({ text }) => text).join("")).toBe(page);
  expect(parts.flatMap(({ text, marked }) => (marked ? text : [])).join("")).toBe("two three four");
  expect(missing).toEqual(["six"]);
});

test("a passage is found behind a table's header, and around a mask", () => {
  const page = "Rent | 950.00\nKeys | 40.00\nFees | 12.00\nThe door code is 4417, as agreed in May.";
  const passages = [
    "Item | Amount\n--- | ---\nKeys | 40.00",
    "The door code is [removed], as agreed in May.",
  ];
  const { parts, missing } = markPassages(page, passages);
  const marked = parts.flatMap(({ text, marked }) => (marked ? text : []));
  expect([marked, missing]).toEqual([["Keys | 40.00", "The door code is ", ", as agreed in May."], []]);
});
