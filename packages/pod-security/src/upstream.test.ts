import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { checkPod, LATEST_MINOR } from "./index.js";

const checkout = process.env.POD_SECURITY_CHECKOUT;
const versions = Array.from({ length: LATEST_MINOR + 1 }, (_, minor) => `v1.${minor}`);

describe.runIf(checkout).each(["baseline", "restricted"])("Kubernetes' fixtures for %s", (level) => {
  test.each(versions)("%s", (version) => {
    for (const outcome of ["pass", "fail"]) {
      const folder = join(checkout, "test/testdata", level, version, outcome);
      const files = readdirSync(folder);
      const passes = (file) =>
        checkPod(load(readFileSync(join(folder, file), "utf8")), { level, version }).length === 0;
      expect(files.length).toBeGreaterThan(0);
      expect(files.filter(passes)).toEqual(outcome === "pass" ? files : []);
    }
  });
});
