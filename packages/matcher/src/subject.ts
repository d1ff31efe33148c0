import {
  type AdmissionRequest,
  type ClusterView,
  isPromise,
  type KubeObject,
  type Labels,
  type MaybePromise,
  messageOf,
  NAMESPACE_KIND,
  type ObjectMeta,
} from "@pratique/core";
import { isForNamespace, namespaceOf } from "./route.js";

/** An object as the filters see it. */
export interface Identity {
  namespace: string;
  name: string;
  metadata: ObjectMeta | undefined;
}

/** The labels of a request's namespace, or why they are not known. Undefined where no selector needs them. */
export type NamespaceLabels = Readonly<Labels> | Error | undefined;

/** All that matching reads of a request, beyond its route. */
export interface Subject {
  request: AdmissionRequest;
  /** Filters hold if they hold for one of these. */
  identities: readonly Identity[];
  /** An object selector holds if it holds for the labels of one of these. */
  objects: readonly KubeObject[];
  namespaceLabels: NamespaceLabels;
}

/** `draft`, during mutation, stands in for the request's object and is all that the filters see. */
export function subjectOf(request: AdmissionRequest, namespaceLabels: NamespaceLabels, draft?: KubeObject): Subject {
  const { operation, oldObject } = request;
  const object = operation === "DELETE" ? undefined : (draft ?? request.object);
  const objects = object && oldObject ? [object, oldObject] : [object ?? oldObject ?? {}];
  const ownsLabels = object && isForNamespace(request) && !request.subResource;
  return {
    request,
    identities: draft ? [identityOf(draft, request)] : objects.map((one) => identityOf(one, request)),
    // The options of a CONNECT cannot have labels, so not even `DoesNotExist` selects them.
    objects: operation === "CONNECT" || !(object ?? oldObject) ? [] : objects,
    namespaceLabels: ownsLabels ? (object.metadata?.labels ?? {}) : namespaceLabels,
  };
}

/** The request fills in what the object cannot say, as for an `exec`. */
function identityOf({ metadata }: KubeObject, request: AdmissionRequest): Identity {
  const name = metadata?.name ?? request.name ?? "";
  return { namespace: isForNamespace(request) ? name : namespaceOf(request), name, metadata };
}

/** Never fails: a failure is a result, which matters only to the policies that would otherwise apply. */
export function lookUpNamespaceLabels(request: AdmissionRequest, cluster: ClusterView): MaybePromise<NamespaceLabels> {
  const own = isForNamespace(request) ? (request.oldObject ?? request.object) : undefined;
  if (own) return own.metadata?.labels ?? {};

  const name = namespaceOf(request);
  const labelsOf = (namespace: KubeObject | undefined): NamespaceLabels =>
    namespace ? (namespace.metadata?.labels ?? {}) : new Error(`namespaces "${name}" not found`);
  const failure = (cause: unknown): Error =>
    new Error(`cannot read the namespace "${name}": ${messageOf(cause)}`, { cause });
  try {
    const namespace = cluster.get(NAMESPACE_KIND, name);
    return isPromise(namespace) ? namespace.then(labelsOf, failure) : labelsOf(namespace);
  } catch (error) {
    return failure(error);
  }
}
