import { ErrorValue, spend, type Value } from "@pratique/cel";
import { asValue } from "@pratique/cel-policy";
import {
  type AccessAttributes,
  type ApiResource,
  getOwn,
  InputError,
  isDnsLabel,
  isPromise,
  isRecord,
  type KubeObject,
  type MaybePromise,
  messageOf,
  recordOf,
  toGroupVersionKind,
} from "@pratique/core";
import { confinementFault } from "../confinement.js";
import type { Scope } from "../scope.js";

/* What the `resource` functions do. Each throws an `InputError` for what is to become a CEL error. */

export const REVIEWS = ["subjectaccessreviews", "localsubjectaccessreviews"];
export const ONLY_REVIEWS = `it takes only ${REVIEWS.join(" and ")}, which write nothing`;

const STEPS_PER_READ = 1000;
const STEPS_PER_ITEM = 100;

/** As the expression gave it, so nothing in it can be trusted. */
interface Address {
  apiVersion: string;
  plural: string;
  namespace: string;
}

function ask<T>(scope: Scope, question: unknown[], read: () => MaybePromise<T>): T {
  spend(STEPS_PER_READ);
  const answer = scope.wait<T | ErrorValue>(["resource", ...question], () => {
    const given = read();
    return isPromise(given) ? given.catch((error: unknown) => new ErrorValue(messageOf(error))) : given;
  });
  if (answer instanceof ErrorValue) throw new InputError(answer.message);
  return answer;
}

function groupVersionOf(apiVersion: string): { group: string; version: string } {
  if (!/^([a-z\d][a-z\d.-]*\/)?[a-z\d]+$/.test(apiVersion))
    throw new InputError(`${JSON.stringify(apiVersion)} is not an apiVersion`);
  const { group, version } = toGroupVersionKind(apiVersion, "");
  return { group, version };
}

function unserved(apiVersion: string, what: string): never {
  throw new InputError(`the cluster does not serve ${what} in ${apiVersion}; offline, give its CRD with --cluster`);
}

export function pluralOf(scope: Scope, apiVersion: string, kind: string): string {
  const wanted = { ...groupVersionOf(apiVersion), kind };
  return (
    ask(scope, ["kind", wanted], () => scope.lookups.cluster.resourceOf(wanted))?.resource ?? unserved(apiVersion, kind)
  );
}

function confine({ policy }: Scope, resource: Pick<ApiResource, "resource" | "namespaced">, namespace: string): void {
  if (namespace !== "" && !isDnsLabel(namespace))
    throw new InputError(`${JSON.stringify(namespace)} is not the name of a namespace`);
  const fault = confinementFault(policy.namespace, resource, namespace);
  if (fault) throw new InputError(fault);
}

/** The resource and the namespace to read, if the policy may. */
function locate(scope: Scope, { apiVersion, plural, namespace }: Address): [ApiResource, string | undefined] {
  const { cluster } = scope.lookups;
  const wanted = { ...groupVersionOf(apiVersion), resource: plural };
  const resource =
    cluster.equivalentsOf(wanted).find(({ group, version }) => group === wanted.group && version === wanted.version) ??
    ask(scope, ["plural", wanted], () => cluster.resourceNamed?.(wanted)) ??
    unserved(apiVersion, plural);
  confine(scope, resource, namespace);
  return [resource, resource.namespaced && namespace ? namespace : undefined];
}

export function getResource(scope: Scope, address: Address, name: string): Value {
  const [plural = "", ...below] = address.plural.split("/");
  const subresource = below.join("/");
  // The others, such as proxy, exec and token, do more than read.
  if (!["", "status", "scale"].includes(subresource))
    throw new InputError("only the subresources status and scale can be read");
  if (/^\.{0,2}$|[/%]/.test(name)) throw new InputError(`${JSON.stringify(name)} is not the name of an object`);
  const [resource, namespace] = locate(scope, { ...address, plural });
  if (resource.namespaced && !namespace) throw new InputError(`${plural} are namespaced, so give a namespace`);

  const { group, version, kind } = resource;
  const object = ask(scope, ["get", group, version, kind, name, namespace], () =>
    scope.lookups.cluster.get({ group, version, kind }, name, namespace),
  );
  if (!object) throw new InputError(`${plural} "${name}" not found`);
  return asValue(subresource === "scale" ? scaleOf(object, resource) : object);
}

/** A custom resource says in its CRD where its replicas are, which is nearly always the same place. */
function scaleOf({ metadata = {}, spec, status }: KubeObject, { resource }: ApiResource): KubeObject {
  const { replicas } = recordOf(spec);
  if (typeof replicas !== "number")
    throw new InputError(`the scale of ${resource} cannot be read; get the object itself`);
  const { name, namespace, uid, resourceVersion, creationTimestamp } = metadata;
  return {
    apiVersion: "autoscaling/v1",
    kind: "Scale",
    metadata: Object.fromEntries(
      Object.entries({ name, namespace, uid, resourceVersion, creationTimestamp }).filter(([, value]) => value),
    ),
    spec: replicas === 0 ? {} : { replicas },
    status: { replicas: recordOf(status).replicas ?? 0 },
  };
}

export function listResources(scope: Scope, address: Address, labels: Record<string, unknown>): Value {
  const [{ group, version, kind }, namespace] = locate(scope, address);
  const all = ask(scope, ["list", group, version, kind, namespace], () =>
    scope.lookups.cluster.list({ group, version, kind }, namespace),
  );
  const wanted = Object.entries(labels);
  spend(all.length * (STEPS_PER_ITEM + wanted.length * 4));
  const { apiVersion } = address;
  // In the API server's order, whatever a cache's is.
  const items = all
    .filter(({ metadata }) => wanted.every(([key, value]) => getOwn(metadata?.labels, key) === value))
    .map((item) => ({ key: `${item.metadata?.namespace ?? ""}/${item.metadata?.name ?? ""}`, item }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ item }) => (item.kind ? item : { ...item, apiVersion, kind }));
  return asValue({ apiVersion, kind: `${kind}List`, metadata: {}, items });
}

export function postReview(
  scope: Scope,
  { apiVersion, plural, namespace }: Address,
  body: Record<string, unknown>,
): Value {
  if (apiVersion !== "authorization.k8s.io/v1" || !REVIEWS.includes(plural)) throw new InputError(ONLY_REVIEWS);
  const isLocal = plural === "localsubjectaccessreviews";
  confine(scope, { resource: plural, namespaced: isLocal }, namespace);

  const { user: username, uid, groups, extra, resourceAttributes, nonResourceAttributes } = recordOf(body.spec);
  if (isRecord(resourceAttributes) === isRecord(nonResourceAttributes)) {
    throw new InputError("spec must have either resourceAttributes or nonResourceAttributes");
  }
  if (!username && !groups) throw new InputError("spec must have a user or groups");
  if (isLocal && (!namespace || recordOf(resourceAttributes).namespace !== namespace)) {
    throw new InputError("spec.resourceAttributes.namespace must be the review's own namespace");
  }
  const question = isRecord(resourceAttributes) ? { resourceAttributes } : { nonResourceAttributes };
  const attributes = { user: { username, uid, groups, extra }, ...question } as unknown as AccessAttributes;
  const { allowed, reason, error } = ask(scope, ["review", attributes], () =>
    scope.lookups.cluster.authorize(attributes),
  );
  // A review that could not be made must not pass for a refusal.
  if (error && !allowed) throw new InputError(error);
  return asValue({ ...body, status: { allowed, ...(reason && { reason }) } });
}
