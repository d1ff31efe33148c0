import { ErrorValue, type ValueOrError, type Value, type Variables } from "@pratique/cel";
import {
  type AdmissionRequest,
  type GroupVersionKind,
  type GroupVersionResource,
  isNamespaceKind,
  type KubeObject,
  NAMESPACE_KIND,
  type UserInfo,
} from "@pratique/core";
import type { Expressions } from "../model.js";
import { authorizerFor } from "./authorizer.js";
import type { Lookups } from "./lookups.js";

/** A request as one policy sees it: in the version that the policy asked for. */
export interface Subject {
  kind: GroupVersionKind;
  resource: GroupVersionResource;
  object: ValueOrError;
  oldObject: ValueOrError;
}

export const asValue = (object: object | null | undefined): Value => (object ?? null) as Value;

/** The variables of a policy's expressions, but for `variables` itself. What none of them reads is left out. */
export function inputsOf(
  { reads }: Pick<Expressions, "reads">,
  subject: Subject,
  params: KubeObject | null,
  lookups: Lookups,
  namespaceObject: ValueOrError = reads.has("namespaceObject") ? namespaceValue(lookups) : null,
): Variables {
  const { object, oldObject } = subject;
  const request = reads.has("request") ? requestValue(lookups.request, subject) : null;
  const inputs = { object, oldObject, params: asValue(params), request, namespaceObject };
  return reads.has("authorizer") ? { ...inputs, ...authorizerFor(lookups) } : inputs;
}

/** Messages and audit annotations cannot use the authorizer, not even through a variable. */
export function withoutAuthorizer(inputs: Variables): Variables {
  return inputs.authorizer ? { ...inputs, authorizer: undefined, "authorizer.requestResource": undefined } : inputs;
}

/** What is empty is absent, as in the API server's own encoding. Field by field, since spreads take V8 far longer. */
function requestValue(request: AdmissionRequest, { kind, resource }: Subject): Value {
  const { subResource, name, namespace } = request;
  const value: Record<string, unknown> = {
    uid: "",
    kind: { group: kind.group, version: kind.version, kind: kind.kind },
    resource: { group: resource.group, version: resource.version, resource: resource.resource },
    requestKind: request.requestKind ?? request.kind,
    requestResource: request.requestResource ?? request.resource,
  };
  if (subResource) value.requestSubResource = value.subResource = subResource;
  if (name) value.name = name;
  if (namespace) value.namespace = namespace;
  value.operation = request.operation;
  value.userInfo = userValue(request.userInfo);
  value.oldObject = value.object = null;
  value.dryRun = request.dryRun ?? false;
  value.options = request.options ?? null;
  return asValue(value);
}

function userValue({ username, uid, groups, extra }: UserInfo): UserInfo {
  const user: UserInfo = {};
  if (username) user.username = username;
  if (uid) user.uid = uid;
  if (groups?.length) user.groups = groups;
  if (extra && Object.keys(extra).length > 0) user.extra = extra;
  return user;
}

/** A Namespace from a file may lack the spec and the status that every stored one has. */
function namespaceValue(lookups: Lookups): ValueOrError {
  const { namespace: name, kind } = lookups.request;
  if (!name || isNamespaceKind(kind)) return null;
  const namespace = lookups.once(NAMESPACE_KIND, () => lookups.get(NAMESPACE_KIND, name));
  if (!namespace) return new ErrorValue(`namespaces "${name}" not found`);
  const { managedFields, ownerReferences, ...metadata } = namespace.metadata ?? {};
  const { spec = { finalizers: ["kubernetes"] }, status = { phase: "Active" } } = namespace;
  return asValue({ metadata, spec, status });
}
