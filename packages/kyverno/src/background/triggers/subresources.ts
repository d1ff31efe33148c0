import {
  type AdmissionRequest,
  type ApiResource,
  builtInResources,
  getOwn,
  jsonEqual,
  type KubeClient,
  type KubeObject,
  type ObjectAddress,
  recordOf,
} from "@pratique/core";

/*
 * An Eviction, a Scale or a Binding is never stored, and can fail after the webhook. But it leaves a mark on the object
 * that it is about, its parent. A connection leaves none, so all that can be known is that there is a Pod to connect to.
 */

/** A parent as it was on admission. */
export interface Parent {
  address: ObjectAddress;
  uid?: string;
  generation?: number;
}

/** `now` is undefined if the parent has gone. */
type Mark = (now: KubeObject | undefined, before: Parent, request: AdmissionRequest) => boolean;

const MARKS: Readonly<Record<string, Mark>> = {
  eviction: (now) => !now || now.metadata?.deletionTimestamp !== undefined,
  // Not the number of replicas, which the next request may have changed again.
  scale: (now, { generation = 0 }) => (now?.metadata?.generation ?? 0) > generation,
  binding: (now, _, { object }) => !!now && recordOf(now.spec).nodeName === recordOf(object?.target).name,
};
const CONNECTIONS = ["exec", "attach", "portforward"];

/** `futile` if the request can have no effect. Undefined if its effect cannot be seen. */
export async function parentOf(
  { resource, subResource = "", name = "", namespace, object, oldObject }: AdmissionRequest,
  client: KubeClient,
  signal: AbortSignal,
): Promise<Parent | "futile" | undefined> {
  const leavesMark = getOwn(MARKS, subResource) !== undefined;
  const isOfPod = resource.group === "" && resource.resource === "pods";
  if (subResource !== "scale" && !(isOfPod && (leavesMark || CONNECTIONS.includes(subResource)))) return undefined;
  if (subResource === "scale" && jsonEqual(object?.spec, oldObject?.spec)) return "futile";
  const isIt = (one: ApiResource): boolean => one.group === resource.group && one.resource === resource.resource;
  const served = builtInResources.find(isIt) ?? (await client.resourcesIn(resource.group, { signal })).find(isIt);
  if (!served) return undefined;
  const address = { kind: { group: served.group, version: resource.version, kind: served.kind }, name, namespace };
  const found = await client.get(address, { signal });
  if (!found) return "futile";
  return leavesMark ? { address, uid: found.metadata?.uid, generation: found.metadata?.generation } : undefined;
}

export function hasLeftMark(request: AdmissionRequest, parent: Parent, stored: KubeObject | undefined): boolean {
  const now = stored?.metadata?.uid === parent.uid ? stored : undefined;
  return getOwn(MARKS, request.subResource ?? "")?.(now, parent, request) ?? true;
}
