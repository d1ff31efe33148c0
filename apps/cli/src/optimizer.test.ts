import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { thresholds } from "./optimizer.js";

test.runIf(thresholds())("this V8 knows the flags, and the usual values are its defaults", () => {
  const { usual, late } = thresholds();
  const help = execFileSync(process.execPath, ["--v8-options"], { encoding: "utf8" });
  const defaults = help.match(/(?<=default: )\S+/g);
  expect(defaults).toEqual(expect.arrayContaining(usual.split(" ")));
  expect(late.replace(/\d+/g, "")).toBe(usual.replace(/\d+/g, ""));
});
