import { expect, test } from "vitest";
import { markPassages } from "./passages";

test("overlapping passages mark the page without repeating it", () => {
  const page = "one two three four five";
  const { parts, missing } = markPassages(page, ["three four", "two three", "two", "six"]);
  expect(parts.map(({ text }) => text).join("")).toBe(page);
  expect(parts.flatMap(({ text, marked }) => (marked ? text : [])).join("")).toBe("two three four");
  expect(missing).toEqual(["six"]);
});
