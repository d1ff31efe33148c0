import { isRecord, type KubeObject, podTemplateOf, type PolicyFinding, type Workload } from "@pratique/core";

/** The parts of a Pod that come from its template. */
const FROM_TEMPLATE = /^(spec|metadata\.(labels|annotations|finalizers))(?=$|[.[])|^metadata$/;
/** An item of a list in which mutators and controllers add items, and so move the others. */
const NAMED_ITEM = /^spec\.(containers|initContainers|volumes)\[(\d+)\]/;

/** A finding on a Pod, with its field given where the workload's author can change it. */
export function inTemplate(finding: PolicyFinding, pod: KubeObject, object: KubeObject, kind: Workload): PolicyFinding {
  const { field, message } = finding;
  if (field === undefined) return finding;
  const { path, isExact } = locate(field, pod, object, kind);
  const reworded = isExact && message.startsWith(field) ? path + message.slice(field.length) : message;
  return { ...finding, field: path, message: reworded };
}

/** What the template does not hold, such as an injected sidecar, is given as the nearest part that it does. */
function locate(
  field: string,
  pod: KubeObject,
  object: KubeObject,
  kind: Workload,
): { path: string; isExact: boolean } {
  const root = kind.templatePath.join(".");
  if (!FROM_TEMPLATE.test(field)) return { path: root, isExact: false };
  const [item, list = "", position] = NAMED_ITEM.exec(field) ?? [];
  const name = item && itemsOf(pod.spec, list)[Number(position)]?.name;
  if (!item || !name) return { path: `${root}.${field}`, isExact: true };

  const claims = list === "volumes" ? itemsOf(object.spec, "volumeClaimTemplates") : [];
  const claim = claims.findIndex(({ metadata }) => metadata?.name === name);
  if (claim >= 0) return { path: `spec.volumeClaimTemplates[${claim}]`, isExact: false };

  const own = itemsOf(podTemplateOf(object, kind)?.spec, list).findIndex((one) => one.name === name);
  if (own < 0) return { path: `${root}.spec.${list}`, isExact: false };
  return { path: `${root}.spec.${list}[${own}]${field.slice(item.length)}`, isExact: true };
}

function itemsOf(parent: unknown, list: string): KubeObject[] {
  const items = isRecord(parent) ? parent[list] : undefined;
  return Array.isArray(items) ? items.map((item) => (isRecord(item) ? item : {})) : [];
}
