import { expect, test } from "vitest";
import { matches, sentence } from "./text";

test("a search ignores case, accents and word order", () => {
  expect(matches("Société Brûlé · Lease", "lease  brule")).toBe(true);
  expect(matches("Société Brûlé · Lease", "brule sale")).toBe(false);
});

test("a message becomes one whole sentence", () => {
  expect(sentence("the file is empty")).toBe("The file is empty.");
  expect(sentence("Try again.")).toBe("Try again.");
});
