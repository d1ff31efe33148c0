import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { drawChart } from "./chart.js";
import { fraction, microseconds, spread, times } from "./figures.js";
import { replaceSection, toMarkdown, withTargets } from "./markdown.js";
import { differences, median, quantile, ratios } from "./statistics.js";
import { areAllMeasured, targetTable } from "./targets.js";
import { takeTurns } from "./turns.js";

describe("statistics", () => {
  test("the median is the middle value, or halfway between two", () => {
    expect([median([10, 2, 9]), median([10, 2, 9, 1]), median([7])]).toEqual([9, 5.5, 7]);
  });

  test("p99 leaves out the slowest hundredth", () => {
    expect(
      quantile(
        Array.from({ length: 200 }, (_, i) => 200 - i),
        0.99,
      ),
    ).toBe(198);
  });

  test("sides are held against each other within a round", () => {
    expect(ratios([2, 30], [1, 10])).toEqual([2, 3]);
    expect(differences([2, 30], [1, 10])).toEqual([1, 20]);
  });

  test("the spread is the quartiles, which an outlier does not move", () => {
    expect(spread([90, 1.1, 1.2, 1.3, 0.1], times)).toBe("1.20× (1.10 to 1.30)");
    expect(spread([900, 1000, 1200.4], microseconds)).toBe("1,000 µs (900 to 1,200)");
    expect(spread([1 / 50, 1 / 40, 1 / 30], fraction)).toBe("1/40.0 (1/50.0 to 1/30.0)");
  });

  test("the sides take turns, in the opposite order each round", async () => {
    let turn = 0;
    expect(await takeTurns(3, ["a", "b"], (side) => `${side}${++turn}`)).toEqual([
      ["a1", "a4", "a5"],
      ["b2", "b3", "b6"],
    ]);
  });
});

describe("targets", () => {
  test.each([
    [{ validate: [1.5, 9, 1] }, "at most 1.5×", "met"],
    [{ validate: [1.501] }, "at most 1.5×", "**missed**"],
    [{ validate: [NaN] }, "at most 1.5×", "**missed**"],
    [{ peprValidate: [7] }, "at least 7×", "met"],
    [{ peprValidate: [6.9] }, "at least 7×", "**missed**"],
    [{ cel: [1 / 61] }, "at most 1/60", "met"],
    [{ cel: [1 / 59] }, "at most 1/60", "**missed**"],
    [{ cel: [-0.1] }, "at most 1/60", "**missed**"],
    [{ checkMany: [11.1] }, "at most 11×", "**missed**"],
    [{ celMemory: [120], peprMemory: [1, 200, 900] }, "at most 0.6×", "met"],
    [{ celMemory: [121], peprMemory: [1, 200, 900] }, "at most 0.6×", "**missed**"],
  ])("%j against %s is %s", (figures, target, result) => {
    expect(targetTable(figures).rows.map((row) => row.slice(2))).toEqual([[target, result]]);
  });

  test("a table's own are printed, and stay out of the manual", () => {
    const table = { title: "Scans", columns: ["Work", "Ratio"], rows: [["First", "6.51"]], targets: ["at most 11"] };
    expect(toMarkdown(withTargets(table))).toMatch(/Target \|\n.*\n\| First \| +6.51 \| at most 11 \|$/);
    expect(toMarkdown(table)).not.toMatch(/Target|at most/);
    expect(readFileSync(new URL("../../docs/performance.md", import.meta.url), "utf8")).not.toMatch(/ Target \|/);
  });

  test("what was not measured is not judged", () => {
    expect(targetTable({ celMemory: [100] }).rows).toEqual([]);
    expect(areAllMeasured({ validate: [1] })).toBe(false);
  });
});

test("the chart's bars are in proportion, and its text stays text", () => {
  const bars = [
    { label: "<script>", value: 50, role: "ours" },
    { label: "R&D", value: 100, role: "peer" },
    { label: "lost in noise", value: -1, role: "floor" },
  ] as const;
  const svg = drawChart([{ title: "a < b", format: (value) => `<${value}`, bars: [...bars] }]);
  const widths = [...svg.matchAll(/class="(?:ours|peer|floor)".* width="(\S+)"/g)].map(([, width]) => Number(width));
  expect(widths.map((width) => width / widths[1])).toEqual([0.5, 1, 0]);
  for (const text of ["&#60;script&#62;", "R&#38;D", "a &#60; b", "&#60;50"]) expect(svg).toContain(`>${text}</text>`);
});

describe("a page's section", () => {
  const page = "top\n<!-- bench: a -->\nold\n<!-- /bench -->\n<!-- bench: b -->\nkept\n<!-- /bench -->\n";

  test("is replaced, and nothing else", () => {
    expect(replaceSection(page, "a", "$& new")).toBe(page.replace("old", () => "\n$& new\n"));
  });

  test("must be marked at both ends", () => {
    expect(() => replaceSection(page, "c", "")).toThrow("<!-- bench: c -->");
    expect(() => replaceSection(page.replace("<!-- /bench -->", ""), "a", "")).toThrow("<!-- /bench -->");
  });
});
