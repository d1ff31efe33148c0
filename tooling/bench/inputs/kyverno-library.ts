import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The folders of a checkout of kyverno/policies that are written in CEL. */
export function folders(checkout: string): string[] {
  return readdirSync(checkout)
    .filter((name) => /-([vmgd]pol|cel)$/.test(name))
    .map((name) => resolve(checkout, name));
}

/** The policies in some of its folders, without the files of their tests. */
export function policyFiles(checkout: string, within = folders(checkout)): string[] {
  return within.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".yaml") && !/(^|\/)\./.test(name))
      .map((name) => join(folder, name))
      .filter((path) => /^kind: \w*Policy\s*$/m.test(readFileSync(path, "utf8"))),
  );
}

/** From the JSON of `pratique test`: every suite's file, and the first failure of those that have one. */
export function failedSuites(results: { source: string; failures: string[] }[]): {
  all: Set<string>;
  failed: Map<string, string>;
} {
  const all = new Set<string>();
  const failed = new Map<string, string>();
  for (const {
    source,
    failures: [failure],
  } of results) {
    const file = source.replace(/:\d+$/, "");
    all.add(file);
    if (failure !== undefined && !failed.has(file)) failed.set(file, failure);
  }
  return { all, failed };
}
