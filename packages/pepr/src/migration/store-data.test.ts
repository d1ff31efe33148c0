import { expect, test } from "vitest";
import { mergeKeys, mergeProgress, splitByCapability } from "./store-data.js";

const map = (object = {}) => new Map(Object.entries(object));
const NOTHING = { own: map(), copied: map() };

test("a key goes to the capability with the longest name that fits, with or without its version", () => {
  const data = {
    __pepr_do_not_delete__: "k-thx-bye",
    "a-v2-https://x/y": "1",
    "a-b-v2-k": "2",
    "a-old": "3",
    "a-both": "stale",
    "a-v2-both": "4",
    "a-gone-v2-k": "5",
  };
  const { byCapability, unclaimed } = splitByCapability(data, ["a", "a-b"]);
  expect(byCapability).toEqual(map({ a: map({ "https://x/y": "1", old: "3", both: "4" }), "a-b": map({ k: "2" }) }));
  expect(unclaimed).toEqual(["a-gone-v2-k"]);
});

test.each([
  { name: "neither has changed it", pepr: { k: "1" }, own: { k: "1" }, want: { k: "1" } },
  { name: "Pepr has changed it", pepr: { k: "2" }, own: { k: "1" }, want: { k: "2" } },
  { name: "Pepr has removed it", pepr: {}, own: { k: "1" }, want: {} },
  { name: "Pratique has changed it", pepr: { k: "1" }, own: { k: "3" }, want: { k: "3" } },
  { name: "Pratique has removed it", pepr: { k: "1" }, own: {}, want: {} },
  { name: "both have changed it alike", pepr: { k: "2" }, own: { k: "2" }, want: { k: "2" } },
  { name: "both have changed it", pepr: { k: "2" }, own: { k: "3" }, want: { k: "3" }, left: ["k"] },
  { name: "Pepr is to win", pepr: { k: "2" }, own: { k: "3" }, keep: "pepr", want: { k: "2" } },
  { name: "Pratique is to win", pepr: { k: "2" }, own: { k: "3" }, keep: "pratique", want: { k: "3" } },
])("a key that was copied, when $name", ({ pepr, own, keep, want, left = [] }) => {
  const { copied } = mergeKeys({ ...NOTHING, pepr: map({ k: "1" }) });
  const merged = mergeKeys({ pepr: map(pepr), own: map(own), copied }, keep);
  expect([merged.own, merged.left]).toEqual([map(want), left]);
  expect(mergeKeys({ ...merged, pepr: map(pepr) })).toEqual(merged);
});

const [EARLY, LATE] = ["2026-01-01T00:00:00.000Z", "2026-01-02T00:00:00.000Z"];
const record = (completions, lastTimestamp) => map({ s: JSON.stringify({ completions, lastTimestamp, name: "s" }) });
const progress = (runs, since) => map({ s: JSON.stringify({ version: 1, runs, since }) });
const FIVE = [{ name: "s", completions: 5 }];

test.each([
  { name: "has not started here", pepr: record(2, EARLY), own: map(), want: progress(3, EARLY) },
  { name: "has started here and not run", pepr: record(2, EARLY), own: progress(0, LATE), want: progress(3, EARLY) },
  { name: "has run here since", pepr: record(2, EARLY), own: progress(4, LATE), want: progress(4, LATE) },
  { name: "has no run left", pepr: record(0, EARLY), own: map(), want: progress(5, EARLY) },
  { name: "had no end", pepr: record(undefined, EARLY), own: map(), want: progress(1, EARLY) },
  { name: "has a broken record", pepr: map({ s: "{" }), own: map(), want: map(), left: ["s"] },
])("a schedule that $name", ({ pepr, own, want, left = [] }) => {
  expect(mergeProgress({ pepr, own, copied: map() }, FIVE)).toMatchObject({ own: want, left });
});

test("a schedule whose record Pepr has removed since the first copy has had all its runs", () => {
  const first = mergeProgress({ ...NOTHING, pepr: record(1, EARLY) }, FIVE);
  expect(mergeProgress({ ...first, pepr: map() }, FIVE).own).toEqual(progress(5, EARLY));
});
