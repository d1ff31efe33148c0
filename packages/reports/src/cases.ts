import type { Severity } from "@pratique/core";
import type { Resource } from "./resource.js";

/** One thing that was judged, as the formats for CI systems and the page see it. It fails if any remark is an error. */
export interface Case {
  name: string;
  resource?: Resource;
  /** `file:line`, perhaps with the Helm template behind it in brackets. An object in a cluster has none. */
  source?: string;
  remarks: Remark[];
}

export interface Remark {
  level: "error" | "warning" | "note";
  /** The policy or check that speaks. */
  rule: string;
  message: string;
  /** Of a note that is no audit finding: a mutator's change, a policy that an exception skipped, or a comparison. */
  about?: "change" | "exception" | "baseline";
  severity?: Severity;
  /** What a finding's `message` was joined from, for the page, which shows them apart. */
  parts?: { text: string; field?: string; isForPods: boolean };
}

export interface Place {
  file: string;
  line: number;
}

/** Undefined for standard input too, at which nothing can point. */
export function placeOf({ source = "" }: Case): Place | undefined {
  const [, file, line] = /^(.+?):(\d+)(?: \(.+\))?$/s.exec(source) ?? [];
  return file === undefined || file === "<stdin>" ? undefined : { file, line: Number(line) };
}
