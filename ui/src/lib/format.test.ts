import { expect, test } from "vitest";
import { day, daysUntil, quarter } from "./format";

test("a bare day is the same day in every time zone", () => {
  expect(day("2031-03-09")).toBe("9 Mar 2031");
  expect(daysUntil("2031-04-01", new Date(2031, 2, 1, 23, 59))).toBe(31);
});

test("the last quarter can lie in the year before", () => {
  expect(quarter(0, new Date(2031, 1, 14))).toEqual({ from: "2031-01-01", to: "2031-03-31" });
  expect(quarter(-1, new Date(2031, 1, 14))).toEqual({ from: "2030-10-01", to: "2030-12-31" });
});
