import { type GroupVersionKind, guessPlural, type KubeObject } from "@pratique/core";
import { KINDS } from "../kinds.js";

export const GROUP = "policies.kyverno.io";
/** Kyverno has stored its policies in this version since 1.16. */
const VERSION = "v1beta1";

const SHORT_NAMES: Record<string, string> = {
  ValidatingPolicy: "vpol",
  MutatingPolicy: "mpol",
  GeneratingPolicy: "gpol",
  DeletingPolicy: "dpol",
  ImageValidatingPolicy: "ivpol",
};

export const kindNamed = (kind: string): GroupVersionKind => ({ group: GROUP, version: VERSION, kind });
export const EXCEPTION_KIND = kindNamed("PolicyException");
export const isTwin = (kind: string): boolean => kind.startsWith("Namespaced");
export const definitionNameOf = (kind: string): string => `${guessPlural(kind)}.${GROUP}`;

/** Every kind of policy that can be run, and its twin. */
export function policyKinds(): GroupVersionKind[] {
  const kinds = Object.keys(KINDS).filter((kind) => kind !== EXCEPTION_KIND.kind);
  return kinds.flatMap((kind) => [kindNamed(kind), kindNamed(`Namespaced${kind}`)]);
}

/**
 * For a cluster that does not have Kyverno's own. It prunes nothing, so that a misspelt field is refused and not
 * dropped, and a new field needs no new CRD.
 */
export function definitionOf({ kind }: GroupVersionKind): KubeObject {
  const isPolicy = kind !== EXCEPTION_KIND.kind;
  const anything = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  const description = `A ${kind} in Kyverno's format, which Pratique applies.`;
  const properties = { spec: anything, ...(isPolicy && { status: anything }) };
  const ofPolicies = {
    subresources: { status: {} },
    additionalPrinterColumns: [
      { name: "Ready", type: "boolean", jsonPath: ".status.conditionStatus.ready" },
      { name: "Message", type: "string", jsonPath: ".status.conditionStatus.message" },
      { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
    ],
  };
  const versions = ["v1", ...(isTwin(kind) ? [] : ["v1alpha1"]), VERSION].map((name) => ({
    name,
    served: true,
    storage: name === VERSION,
    schema: { openAPIV3Schema: { type: "object", description, required: ["spec"], properties } },
    ...(isPolicy && ofPolicies),
  }));
  const short = SHORT_NAMES[kind.replace(/^Namespaced/, "")];
  const names = { kind, listKind: `${kind}List`, singular: kind.toLowerCase(), plural: guessPlural(kind) };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: definitionNameOf(kind), annotations: { "pratique.dev/shared": "server" } },
    spec: {
      group: GROUP,
      scope: isTwin(kind) || !isPolicy ? "Namespaced" : "Cluster",
      names: short ? { ...names, shortNames: [isTwin(kind) ? `n${short}` : short], categories: ["kyverno"] } : names,
      versions,
    },
  };
}
