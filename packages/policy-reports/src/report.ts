import { apiVersionOf, type KubeObject, type Labels, type ObjectAddress } from "@pratique/core";
import { CLUSTER_REPORT_KIND, REPORT_KIND, RESULTS } from "./definitions.js";
import type { ReportResult } from "./results.js";

/** With the limits on a result's texts, this keeps a report within what etcd stores, whatever JSON must escape. */
const MAX_RESULTS = 100;

export interface Scope {
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
  uid: string;
}

export interface PolicyReport extends KubeObject {
  scope?: Partial<Scope>;
  summary?: Record<string, number>;
  results?: ReportResult[];
}

/** `pratique uninstall` finds the installation's objects by the first two. */
export function labelsOf(id: string): Labels {
  return {
    "app.kubernetes.io/name": "pratique",
    "app.kubernetes.io/instance": id,
    "app.kubernetes.io/managed-by": "pratique",
  };
}

export function scopeOf({ apiVersion = "", kind = "", metadata = {} }: KubeObject): Scope {
  const { namespace, name = "", uid = "" } = metadata;
  return { apiVersion, kind, namespace, name, uid };
}

/** The bare UID is the name of Kyverno's report on the same object. */
export function reportAddressOf(id: string, { namespace, uid }: Scope): ObjectAddress {
  return { kind: namespace ? REPORT_KIND : CLUSTER_REPORT_KIND, namespace, name: `${id}-${uid}` };
}

/** One object's report. Its summary counts every result, though only the worst are listed if there are too many. */
export function reportOf(id: string, scope: Scope, results: readonly ReportResult[]): PolicyReport {
  const { kind, name, namespace } = reportAddressOf(id, scope);
  const owner = { apiVersion: scope.apiVersion, kind: scope.kind, name: scope.name, uid: scope.uid };
  const groups = RESULTS.map((wanted) => [wanted, results.filter(({ result }) => result === wanted)] as const);
  return {
    apiVersion: apiVersionOf(kind),
    kind: kind.kind,
    metadata: { name, namespace, labels: labelsOf(id), ownerReferences: [owner] },
    source: "pratique",
    scope,
    configuration: { limits: { maxResults: MAX_RESULTS } },
    summary: Object.fromEntries(groups.map(([result, those]) => [result, those.length])),
    results: groups.flatMap(([, those]) => those).slice(0, MAX_RESULTS),
  };
}
