import type { AdmissionRequest, k8s } from "@pratique/core";
import { podReview } from "../../bench/pod-review.js";

const review = JSON.parse(podReview()) as { request: AdmissionRequest<k8s.Pod> };

export const UID = review.request.uid;

/** A Pod in the namespace `billing`, which passes the Tenant's rules. */
export const POD = review.request.object as k8s.Pod;

/** Stands in an object for JSON that is given as text. */
export const HERE = "\u0000here";

export function reviewOf(request: object, here = ""): string {
  const text = JSON.stringify({ ...review, request: { ...review.request, ...request } });
  return text.replaceAll(JSON.stringify(HERE), () => here);
}

/** The parts of a request that creates a custom resource of the group `example.com`. */
export function creating(kind: string, spec: unknown): { object: object } {
  const coordinates = {
    kind: { group: "example.com", version: "v1", kind },
    resource: { group: "example.com", version: "v1", resource: `${kind.toLowerCase()}s` },
  };
  const metadata = { name: review.request.name, namespace: "billing", labels: { app: "abuse" } };
  const requested = { requestKind: coordinates.kind, requestResource: coordinates.resource };
  return { ...coordinates, ...requested, object: { apiVersion: "example.com/v1", kind, metadata, spec } };
}
