import { type GroupVersionKind, guessPlural, type KubeObject } from "@pratique/core";
import { KINDS } from "../kinds.js";

const GROUP = "policies.kyverno.io";
/** That of ClusterPolicy and Policy. */
export const LEGACY_GROUP = "kyverno.io";
export const GROUPS = [GROUP, LEGACY_GROUP];
const LEGACY_KINDS = ["ClusterPolicy", "Policy"];
/** Kyverno has stored its policies in this version since 1.16. */
const VERSION = "v1beta1";

const SHORT_NAMES: Record<string, string> = {
  ValidatingPolicy: "vpol",
  MutatingPolicy: "mpol",
  GeneratingPolicy: "gpol",
  DeletingPolicy: "dpol",
  ImageValidatingPolicy: "ivpol",
  ClusterPolicy: "cpol",
  Policy: "pol",
};

export const kindNamed = (kind: string): GroupVersionKind =>
  LEGACY_KINDS.includes(kind) ? { group: LEGACY_GROUP, version: "v1", kind } : { group: GROUP, version: VERSION, kind };
export const EXCEPTION_KIND = kindNamed("PolicyException");
export const isNamespaced = (kind: string): boolean => kind.startsWith("Namespaced") || kind === "Policy";
export const definitionNameOf = (kind: string): string => `${guessPlural(kind)}.${kindNamed(kind).group}`;

/** Every kind of policy that can be run, and its twin. */
export function policyKinds(): GroupVersionKind[] {
  const kinds = Object.keys(KINDS).filter((kind) => kind !== EXCEPTION_KIND.kind);
  return [...kinds.flatMap((kind) => [kind, `Namespaced${kind}`]), ...LEGACY_KINDS].map(kindNamed);
}

/**
 * For a cluster that does not have Kyverno's own. It prunes nothing, so that a misspelt field is refused and not
 * dropped, and a new field needs no new CRD.
 */
export function definitionOf({ group, version, kind }: GroupVersionKind): KubeObject {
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
  const isTwin = kind.startsWith("Namespaced");
  const others = group === LEGACY_GROUP ? ["v2beta1"] : isTwin ? ["v1"] : ["v1", "v1alpha1"];
  const versions = [...others, version].map((name) => ({
    name,
    served: true,
    storage: name === version,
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
      group,
      scope: isNamespaced(kind) || !isPolicy ? "Namespaced" : "Cluster",
      names: short ? { ...names, shortNames: [isTwin ? `n${short}` : short], categories: ["kyverno"] } : names,
      versions,
    },
  };
}
