import type { UserInfo } from "./admission.js";
import type { GroupVersionKind } from "./objects.js";

export interface ResourceAttributes {
  verb: string;
  resource: string;
  group?: string;
  version?: string;
  subresource?: string;
  /** Left out: in all namespaces, or cluster-scoped. */
  namespace?: string;
  name?: string;
  /** RBAC takes no notice of selectors; other authorizers may. */
  fieldSelector?: { rawSelector: string };
  labelSelector?: { rawSelector: string };
}

export interface NonResourceAttributes {
  verb: string;
  path: string;
}

/** May this user do this? The question of a SubjectAccessReview. */
export type AccessAttributes =
  | { user: UserInfo; resourceAttributes: ResourceAttributes; nonResourceAttributes?: undefined }
  | { user: UserInfo; nonResourceAttributes: NonResourceAttributes; resourceAttributes?: undefined };

export interface AccessDecision {
  allowed: boolean;
  /** In the authorizer's words. Often empty. */
  reason: string;
  /** Why the question could not be answered in full. */
  error?: string;
}

/** A plugin that calls `authorize` needs to `create` these. */
export const SUBJECT_ACCESS_REVIEW_KIND: GroupVersionKind = {
  group: "authorization.k8s.io",
  version: "v1",
  kind: "SubjectAccessReview",
};
