import { isIP } from "node:net";
import { isDnsLabel, isDnsSubdomain, isRecord } from "@pratique/core";
import { splitBundle } from "@pratique/tls";
import type { ReplicaStatus } from "./replica-status.js";
import { failureOf } from "./credentials.js";
import type { Settings } from "./settings.js";

type Check = (value: unknown) => boolean;

/** A rule stands for every combination of its lists, and the leader works through them all. */
const MAX_COMBINATIONS = 200_000;
/** They all go into one match condition, whose length the API server limits. */
const MAX_DEFINITIONS = 300;

const text =
  (isValid: (value: string) => boolean = () => true): Check =>
  (value) =>
    typeof value === "string" && isValid(value);
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const listOf =
  (check: Check, least = 0): Check =>
  (value) =>
    Array.isArray(value) && value.length >= least && value.every(check);
const recordOf =
  (fields: Record<string, Check>): Check =>
  (value) =>
    isRecord(value) && Object.entries(fields).every(([key, check]) => check(value[key]));
const oneOf = (...choices: string[]): Check => text((value) => choices.includes(value));

/** A rule with an empty name would be left out of the union in silence. */
const NAMES = listOf(
  text((name) => /^[^/]/.test(name)),
  1,
);
const RULE = recordOf({
  apiGroups: listOf(text(), 1),
  apiVersions: NAMES,
  resources: NAMES,
  operations: listOf(oneOf("CREATE", "UPDATE", "DELETE", "CONNECT", "*"), 1),
  scope: optional(oneOf("Cluster", "Namespaced", "*")),
});
const SELECTOR = recordOf({ matchExpressions: optional(listOf(isRecord)) });
const SCOPES = listOf(
  recordOf({
    resourceRules: listOf(RULE, 1),
    excludeResourceRules: listOf(RULE),
    namespaceSelector: SELECTOR,
    objectSelector: SELECTOR,
    versions: optional(text((path) => path.split("/").every(isDnsSubdomain))),
  }),
);

/** Throws an error that names the field at fault. Fields of a later release are let through. */
export function parseReplicaStatus(
  json: string | undefined,
  { namespace, target }: Pick<Settings, "namespace" | "target">,
): ReplicaStatus {
  if (json === undefined) throw new Error("the annotation is missing");
  const value: unknown = JSON.parse(json);
  if (!isRecord(value)) throw new Error("it is not a JSON object");
  const fields: Record<string, Check> = {
    mutate: SCOPES,
    validate: SCOPES,
    byVersion: optional(recordOf({ mutate: SCOPES, validate: SCOPES })),
    workloads: optional(SCOPES),
    definitions: (names) => listOf(text(isDnsSubdomain))(names) && (names as string[]).length <= MAX_DEFINITIONS,
    // Only what every replica excludes is excluded, and without these two the webhooks could lock the cluster.
    excludedNamespaces: (names) =>
      listOf(text())(names) && [namespace, "kube-system"].every((name) => (names as string[]).includes(name)),
    isReady: (isReady) => typeof isReady === "boolean",
    credentials: optional(text()),
    serverName: text((name) => name === target.serverName || name.split(".").every(isDnsLabel) || isIP(name) > 0),
    ca: optional(text((bundle) => !failureOf(() => splitBundle(bundle)))),
  };
  const [field] = Object.entries(fields).find(([key, check]) => !check(value[key])) ?? [];
  if (field) throw new Error(`"${field}" is missing or not valid`);

  const replicaStatus = value as unknown as ReplicaStatus;
  const combinations = [replicaStatus, replicaStatus.byVersion ?? []]
    .flat()
    .flatMap(({ mutate, validate }) => [...mutate, ...validate])
    .concat(replicaStatus.workloads ?? [])
    .flatMap((scope) => [...scope.resourceRules, ...scope.excludeResourceRules])
    .reduce((sum, rule) => sum + rule.apiGroups.length * rule.resources.length * rule.operations.length, 0);
  if (combinations > MAX_COMBINATIONS) {
    throw new Error(`its rules make more than ${MAX_COMBINATIONS} combinations of group, resource and operation`);
  }
  return replicaStatus;
}
