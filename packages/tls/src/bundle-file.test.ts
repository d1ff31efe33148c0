import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { followBundleFile, issueAuthority } from "./index.js";

test("a bundle's file is followed, and while it is damaged the last good one stands in", async () => {
  const folder = mkdtempSync(join(tmpdir(), "pratique-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [file, onError] = [join(folder, "ca.crt"), vi.fn()];
  const [{ cert: first }, { cert: second }] = [await issueAuthority(), await issueAuthority()];
  expect(() => followBundleFile(file, onError)).toThrow(`cannot use ${file}`);

  writeFileSync(file, first);
  const bundle = followBundleFile(file, onError);
  writeFileSync(file, "junk");
  expect([bundle(), bundle()]).toEqual([first, first]);
  expect(onError).toHaveBeenCalledOnce();
  writeFileSync(file, second);
  expect(bundle()).toBe(second);
});
