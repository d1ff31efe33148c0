import { createHash } from "node:crypto";
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Severity } from "@pratique/core";
import { type Case, placeOf, type Remark } from "./cases.js";
import { repositoryPaths } from "./repository-path.js";

/** GitHub rejects the whole file for more. */
const MAX_RESULTS = 25_000;
const MAX_RULE_ID_LENGTH = 255;
const LEVELS: readonly Remark["level"][] = ["error", "warning", "note"];
/** The middle of each of GitHub's ranges. */
const SCORES: Partial<Record<Severity, string>> = { critical: "9.5", high: "8.0", medium: "5.5", low: "2.0" };

/** A SARIF 2.1.0 log, with all that GitHub's code scanning requires. */
export function toSarif(cases: Case[]): object {
  const pathOf = repositoryPaths();
  const all = cases.flatMap((one) => one.remarks.map((remark) => ({ one, remark })));
  // An alert for a policy that was skipped is what its exception is there to prevent.
  const skips = all.filter(({ remark }) => remark.about === "exception");
  let found = all.filter(({ remark }) => remark.about !== "exception");
  const notifications = skips.map(({ one, remark }) => ({
    level: "note",
    message: messageOf(`${one.name}: ${remark.rule}: ${remark.message}`),
  }));
  if (found.length > MAX_RESULTS) {
    const text = `${found.length - MAX_RESULTS} results were left out, as GitHub takes ${MAX_RESULTS} at most`;
    notifications.unshift({ level: "warning", message: { text } });
    found = LEVELS.flatMap((level) => found.filter(({ remark }) => remark.level === level)).slice(0, MAX_RESULTS);
  }

  const rules = [...new Map(found.map(({ remark }) => [ruleIdOf(remark), remark])).values()].map(ruleOf);
  const results = found.map(({ one, remark }) => resultOf(one, remark, pathOf));
  const invocations = [{ executionSuccessful: true, toolExecutionNotifications: notifications }];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      { tool: { driver: { name: "pratique", rules } }, ...(notifications.length > 0 && { invocations }), results },
    ],
  };
}

const ruleIdOf = ({ rule }: Remark): string => rule.slice(0, MAX_RULE_ID_LENGTH);

function ruleOf(remark: Remark): object {
  const id = ruleIdOf(remark);
  const score = remark.severity && SCORES[remark.severity];
  return {
    id,
    shortDescription: messageOf(id),
    fullDescription: messageOf(`Findings of ${id}.`),
    help: messageOf("Each finding's message says what to change."),
    properties: score && { tags: ["security"], "security-severity": score },
  };
}

function resultOf(one: Case, remark: Remark, pathOf: (file: string) => string): object {
  const place = placeOf(one);
  const uri = place ? uriOf(pathOf(place.file)) : standInFor(one);
  const identity = JSON.stringify([uri, one.name, remark.rule, remark.message]);
  const hash = createHash("sha256").update(identity).digest("hex").slice(0, 32);
  return {
    ruleId: ruleIdOf(remark),
    level: remark.level,
    message: messageOf(`${one.name}: ${remark.message}`),
    locations: [
      {
        physicalLocation: { artifactLocation: { uri }, region: { startLine: place?.line ?? 1 } },
        logicalLocations: [{ fullyQualifiedName: one.name }],
      },
    ],
    // GitHub's upload action computes this one from the file where there is one, and warns if it differs from ours.
    partialFingerprints: { [place ? "finding/v1" : "primaryLocationLineHash"]: hash },
  };
}

/** GitHub requires a file, though it need not exist: `cluster/shop/Pod/web`, or the same under `stdin/`. */
function standInFor({ source, resource = {}, name }: Case): string {
  const parts = [resource.namespace, resource.kind, resource.name ?? name].flatMap((part) => part || []);
  const escaped = parts.map((part) => encodePart(part.replace(/^\.+$/, "_")));
  return [source === undefined ? "cluster" : "stdin", ...escaped].join("/");
}

function uriOf(path: string): string {
  return isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodePart).join("/");
}

/** Through UTF-8, since half a character cannot be encoded. */
const encodePart = (part: string): string => encodeURIComponent(Buffer.from(part).toString());

/** In SARIF's plain text, `{0}` is a placeholder and `[words](target)` is a link. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "\\](") };
}
