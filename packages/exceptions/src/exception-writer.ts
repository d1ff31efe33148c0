import { createHash } from "node:crypto";
import {
  apiVersionOf,
  isNamespaceKind,
  isRecord,
  type KubeObject,
  type Labels,
  type Match,
  NAMESPACE_NAME_LABEL,
  workloadOf,
} from "@pratique/core";
import { concernsResource } from "@pratique/matcher";
import { EXCEPTION_KIND } from "./definition.js";
import { type Family, familyOf, madeBy } from "./families.js";
import { allowsExceptions, denies, type Policies, type ScannedOutcome } from "./scanned.js";

interface Entry {
  family: Family;
  namespace: string | undefined;
  ids: Set<string>;
  /** The objects' replacements will pass, so it only lets those that exist be updated. */
  isForUpdates: boolean;
  /** Those by which the workload finds the objects, which therefore always have them. */
  labels?: Labels;
}

/** Makes the narrowest exceptions that cover the denials of a scan: one for each object, or each workload's Pods. */
export class ExceptionWriter {
  /** The policies whose denials no exception can lift. */
  readonly beyondReach = new Set<string>();
  readonly #entries = new Map<string, Entry>();
  #hasUnheard = false;

  /** `taken` are the names of other exceptions. */
  constructor(
    private readonly policies: Policies,
    private readonly taken: ReadonlySet<string> = new Set(),
  ) {}

  /** Covers the denials of one object, and of its Pods. */
  add(outcome: ScannedOutcome, workload?: KubeObject): void {
    const { request, results = [], pods, update } = outcome;
    const { object, kind } = request;
    const namespace = isNamespaceKind(kind) ? undefined : request.namespace;
    const made = workloadOf(kind) && madeBy(kind.kind, object?.metadata?.name ?? "");
    for (const { id, phase, policy: name } of results.filter(denies)) {
      const policy = this.policies.get(id);
      if (!policy || !allowsExceptions(policy)) {
        this.beyondReach.add(name);
        continue;
      }
      if (this.#cover(familyOf(request), namespace, id, { workload }) && phase === "mutate") this.#hasUnheard = true;
      // The next rollout or run makes one, though none may exist now.
      const resource = made && { ...made.resource, namespaced: true, subresources: [] };
      if (made && resource && concernsResource(policy.match, "CREATE", resource, [])) this.#cover(made, namespace, id);
    }
    const denied = new Set(results.filter(denies).map(({ id }) => id));
    for (const { id } of update?.results?.filter(denies) ?? []) {
      const policy = this.policies.get(id);
      if (denied.has(id) || !policy || !allowsExceptions(policy)) continue;
      this.#cover(familyOf(request), namespace, id, { isForUpdates: true });
    }
    if (pods) this.add(pods, object ?? undefined);
  }

  /** Whether, since it was last asked, a mutator's denial was covered. The policies after that one are still to be heard. */
  takeUnheard(): boolean {
    const had = this.#hasUnheard;
    this.#hasUnheard = false;
    return had;
  }

  /** In a fixed order, under names that stay the same from one scan to the next. */
  documents(): KubeObject[] {
    const entries = [...this.#entries].sort(([a], [b]) => (a < b ? -1 : 1));
    return entries.map(([key, entry]) => ({
      apiVersion: apiVersionOf(EXCEPTION_KIND),
      kind: EXCEPTION_KIND.kind,
      metadata: { name: this.#nameOf(key, entry) },
      spec: this.#specOf(entry),
    }));
  }

  /** False if it was covered already. */
  #cover(
    family: Family,
    namespace: string | undefined,
    id: string,
    { workload, isForUpdates = false }: { workload?: KubeObject; isForUpdates?: boolean } = {},
  ): boolean {
    const { owner, resource, name, condition } = family;
    const parts = [namespace ?? "", owner.name, resource.group, resource.resource, name ?? condition];
    const key = JSON.stringify(isForUpdates ? [...parts, "UPDATE"] : parts);
    const entry = this.#entries.get(key) ?? { family, namespace, ids: new Set<string>(), isForUpdates };
    this.#entries.set(key, entry);
    entry.labels ??= selectedLabels(workload);
    return entry.ids.size < entry.ids.add(id).size;
  }

  #nameOf(key: string, { family: { owner, resource }, namespace }: Entry): string {
    const words = [namespace, owner.name, resource.kind].filter(Boolean).join("-").toLowerCase();
    const readable = words
      .replace(/[^a-z0-9]+/g, "-")
      .slice(0, 54)
      .replace(/^-|-$/g, "");
    for (let attempt = 0; ; attempt++) {
      const name = `${readable}-${createHash("sha256").update(`${key}${attempt}`).digest("hex").slice(0, 8)}`;
      if (!this.taken.has(name)) return name;
    }
  }

  #specOf({ family, namespace, ids, labels, isForUpdates }: Entry): object {
    const { owner, resource, name, condition, requires } = family;
    const judgesStatus = [...ids].some((id) => coversStatus(this.policies.get(id)?.match ?? {}));
    const rule = {
      apiGroups: [resource.group],
      apiVersions: ["*"],
      resources: [resource.resource, ...(judgesStatus ? [`${resource.resource}/status`] : [])],
      operations: isForUpdates ? ["UPDATE"] : ["CREATE", "UPDATE"],
      ...(name !== undefined && { resourceNames: [name] }),
    };
    const objectSelector = { ...(labels && { matchLabels: labels }), ...(requires && { matchExpressions: requires }) };
    const title = `${owner.kind} ${namespace ? `${namespace}/` : ""}${owner.name}`;
    return {
      policies: [...ids].sort(),
      match: {
        resourceRules: [rule],
        ...(namespace && { namespaceSelector: { matchLabels: { [NAMESPACE_NAME_LABEL]: namespace } } }),
        ...(Object.keys(objectSelector).length > 0 && { objectSelector }),
      },
      ...(condition !== undefined && { matchConditions: [{ name: "generated-name", expression: condition }] }),
      ...(isForUpdates && { existingViolations: true }),
      reason: `A scan found the violation in the ${condition === undefined ? "" : `${resource.kind}s of the `}${title}`,
    };
  }
}

/** A Job's selector is its uid, which the next Job of the same name will not have. */
function selectedLabels(workload: KubeObject | undefined): Labels | undefined {
  if (!workload?.apiVersion?.startsWith("apps/") || !isRecord(workload.spec)) return undefined;
  const { selector } = workload.spec;
  return isRecord(selector) && isRecord(selector.matchLabels) ? (selector.matchLabels as Labels) : undefined;
}

/** Whether the policy would also deny the updates with which a kubelet or a controller reports on the object. */
function coversStatus({ resourceRules = [], kindRule }: Match): boolean {
  const subresources = [
    ...resourceRules.flatMap(({ resources }) => resources.map((pattern) => pattern.split("/")[1])),
    ...(kindRule?.subresources ?? []),
  ];
  return (resourceRules.length === 0 && !kindRule) || subresources.some((one) => one === "*" || one === "status");
}
