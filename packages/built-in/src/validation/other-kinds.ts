import { getOwn, type k8s } from "@pratique/core";
import { atLeast, dnsLabel, notNegative, pathSegment, qualifiedName } from "./formats.js";
import { finalizerName } from "./metadata.js";
import { all, eachUnindexed, type Family, fields, onCreate } from "./rules.js";

const MOUNTABLE_SECRETS = "kubernetes.io/enforce-mountable-secrets";

/** Their names need only fit in a URL, or follow rules that are not checked here. */
const FREELY_NAMED = ["APIService", "CertificateSigningRequest", "Event", "IPAddress"];

export const kinds: Family = {
  Namespace: {
    name: dnsLabel,
    object: fields<k8s.Namespace>({
      spec: onCreate(fields<k8s.NamespaceSpec>({ finalizers: eachUnindexed(all(qualifiedName, finalizerName)) })),
    }),
  },
  ServiceAccount: {
    object({ metadata }: k8s.ServiceAccount, at) {
      const has = (given?: k8s.ObjectMeta): boolean => getOwn(given?.annotations, MOUNTABLE_SECRETS) !== undefined;
      if (has(metadata) && !has(at.validation.oldObject?.metadata))
        at.child("metadata.annotations").item(MOUNTABLE_SECRETS).warn("is deprecated: keep Secrets apart by namespace");
    },
  },
  Lease: {
    object: fields<k8s.Lease>({
      spec: fields<k8s.LeaseSpec>({ leaseDurationSeconds: atLeast(1), leaseTransitions: notNegative }),
    }),
  },
  ...Object.fromEntries(FREELY_NAMED.map((kind) => [kind, { name: pathSegment }])),
};
