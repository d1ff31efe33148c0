import { allContainersOf, InputError, type k8s, type KubeObject, type OwnerReference } from "@pratique/core";

/** Where a Pod, or a kind that makes Pods, keeps the Pod's spec. */
interface Workload {
  apiVersion?: string;
  kind?: string;
  spec?:
    | Partial<k8s.PodSpec>
    | { template?: k8s.PodTemplateSpec }
    | { jobTemplate?: { spec?: { template?: k8s.PodTemplateSpec } } };
  template?: k8s.PodTemplateSpec;
}

/**
 * The containers of a Pod, or of a workload's Pod template: of every sort, or of the one named. They are the object's
 * own, so an edit to one counts.
 */
export function containers(
  { Raw }: { readonly Raw: Workload },
  type?: "containers" | "initContainers" | "ephemeralContainers",
): k8s.Container[] {
  const spec = podSpecOf(Raw) ?? {};
  return type ? (spec[type] ?? []) : allContainersOf(spec);
}

/** By shape, so that it also serves custom workloads, such as Argo's Rollout. */
function podSpecOf({ spec = {}, template }: Workload): Partial<k8s.PodSpec> | undefined {
  if ("jobTemplate" in spec) return spec.jobTemplate?.spec?.template?.spec;
  if ("template" in spec) return spec.template?.spec;
  return template ? template.spec : (spec as Partial<k8s.PodSpec>);
}

/** The `ownerReferences` of an object that `owner` is to own. */
export function getOwnerRefFrom(
  owner: KubeObject,
  blockOwnerDeletion?: boolean,
  controller?: boolean,
): OwnerReference[] {
  const { apiVersion, kind, metadata: { name, uid } = {} } = owner;
  if (!apiVersion || !kind || !name || !uid) {
    throw new InputError("an owner needs an apiVersion, a kind, a name and a uid; it has no uid until it is stored");
  }
  return [
    {
      apiVersion,
      kind,
      name,
      uid,
      ...(blockOwnerDeletion !== undefined && { blockOwnerDeletion }),
      ...(controller !== undefined && { controller }),
    },
  ];
}

/** A DNS label made from any text. */
export function sanitizeResourceName(text: string): string {
  const dashed = text.toLowerCase().replace(/[^a-z0-9-]+/g, "-");
  return dashed.slice(0, 63).replace(/^-+|-+$/g, "");
}

/** A template tag that drops the common indentation, and a blank first and last line. */
export function heredoc(parts: TemplateStringsArray, ...values: unknown[]): string {
  const lines = String.raw({ raw: parts }, ...values).split("\n");
  if (lines[0]?.trim() === "") lines.shift();
  if (lines.at(-1)?.trim() === "") lines.pop();
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent !== -1);
  const common = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => line.slice(common)).join("\n");
}
