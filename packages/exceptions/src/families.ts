import type { AdmissionRequest, ApiResource, KubeObject, LabelSelector, OwnerReference } from "@pratique/core";

/** An object, and those that its controller will make in its place under other names. */
export interface Family {
  resource: Pick<ApiResource, "group" | "version" | "resource" | "kind">;
  /** The object that people know it by. */
  owner: { kind: string; name: string };
  /** Either its one name, or CEL that holds for all. */
  name?: string;
  condition?: string;
  requires?: LabelSelector["matchExpressions"];
}

const HASH_LABEL = "pod-template-hash";
const HAS_HASH = [{ key: HASH_LABEL, operator: "Exists" }] as const;
/** A CronJob names each Job for the minutes since 1970. */
const SCHEDULED = /^(.+)-(?:2[6-9]|[3-9]\d)\d{6}$/;
/** An indexed Job's name is cut short in its Pods' names, by how much depends on the index. */
const NEVER_CUT = 50;

const REPLICA_SETS = { group: "apps", version: "v1", resource: "replicasets", kind: "ReplicaSet" };
const JOBS = { group: "batch", version: "v1", resource: "jobs", kind: "Job" };

const field = (name: string): string => `object.metadata.?${name}.orValue("")`;
/** Workloads' names hold no other character than the dot that a regular expression would misread. */
const startingWith = (name: string, literal: string, rest: string): string =>
  `${field(name)}.matches(${JSON.stringify(`^${literal.replaceAll(".", "[.]")}${rest}$`)})`;

export function familyOf({ object, resource: given, kind: { kind } }: AdmissionRequest): Family {
  const resource = { ...given, kind };
  const { name, generateName, labels } = object?.metadata ?? {};
  const owner = controllerOf(object);
  const hash = labels?.[HASH_LABEL];

  const made = owner && madeBy(owner.kind, owner.name);
  const isAsMade =
    owner?.kind === "Deployment"
      ? name === `${owner.name}-${hash ?? ""}`
      : SCHEDULED.exec(name ?? "")?.[1] === owner?.name;
  if (made?.resource.kind === kind && made.resource.group === resource.group && isAsMade) return made;
  if (!generateName || (name && !owner)) return { resource, owner: { kind, name: name ?? "" }, name };

  const byPattern = (ownerKind: string, ownerName: string, rest: string, literal = ownerName): Family => ({
    resource,
    owner: { kind: ownerKind, name: ownerName },
    condition: startingWith("generateName", literal, rest),
  });
  if (owner?.kind === "ReplicaSet" && hash && owner.name.endsWith(`-${hash}`) && generateName === `${owner.name}-`) {
    return { ...byPattern("Deployment", owner.name.slice(0, -hash.length - 1), "-[a-z0-9]+-"), requires: HAS_HASH };
  }
  if (owner?.kind === "Job" && generateName.startsWith(owner.name.slice(0, NEVER_CUT))) {
    const cronJob = SCHEDULED.exec(owner.name)?.[1];
    if (cronJob) return byPattern("CronJob", cronJob, "-[0-9]+-([0-9]+-)?");
    const rest = owner.name.length > NEVER_CUT ? ".*-[0-9]+-" : "-[0-9]+-";
    if (generateName !== `${owner.name}-`) return byPattern("Job", owner.name, rest, owner.name.slice(0, NEVER_CUT));
  }
  return {
    resource,
    owner: { kind: owner?.kind ?? "template", name: owner?.name ?? generateName.replace(/-$/, "") },
    condition: `${field("generateName")} == ${JSON.stringify(generateName)}`,
  };
}

/** The workloads that a Deployment or a CronJob makes from its template. */
export function madeBy(kind: string, name: string): Family | undefined {
  const owner = { kind, name };
  if (kind === "CronJob") return { resource: JOBS, owner, condition: startingWith("name", name, "-[0-9]+") };
  if (kind !== "Deployment") return undefined;
  return { resource: REPLICA_SETS, owner, condition: startingWith("name", name, "-[a-z0-9]+"), requires: HAS_HASH };
}

function controllerOf(object: KubeObject | null | undefined): OwnerReference | undefined {
  return object?.metadata?.ownerReferences?.find(({ controller }) => controller);
}
