import {
  type ClusterView,
  type GroupVersionKind,
  type KubeObject,
  listOf,
  type MaybePromise,
  recordOf,
} from "@pratique/core";
import { inTurn } from "../in-turn.js";
import type { Report } from "../report.js";
import type { ClassList, ClassName } from "./class-list.js";

/** Judges each request of a ResourceClaim or its template, and each of a request's alternatives. */
export function validateDeviceClasses(
  list: ClassList,
  object: KubeObject,
  { kind, version }: GroupVersionKind,
  cluster: ClusterView,
  report: Report,
): MaybePromise<void> {
  const isTemplate = kind === "ResourceClaimTemplate";
  const spec = recordOf(isTemplate ? recordOf(object.spec).spec : object.spec);
  const places = listOf(recordOf(spec.devices).requests).flatMap((request, i) =>
    classNamesIn(request, `${isTemplate ? "spec.spec" : "spec"}.devices.requests[${i}]`),
  );
  return inTurn(places, (place) => list.require([place], cluster, report, { ...list.type.kind, version }));
}

function classNamesIn(request: unknown, path: string): ClassName[] {
  const { exactly, firstAvailable, deviceClassName } = recordOf(request);
  const at = (field: string, holder: unknown): ClassName => {
    const { deviceClassName: name } = recordOf(holder);
    return { field: `${path}${field}.deviceClassName`, name: typeof name === "string" ? name : undefined };
  };
  const places = [
    // In v1beta1 the request itself names the class.
    ...(deviceClassName ? [at("", request)] : []),
    ...(exactly ? [at(".exactly", exactly)] : []),
    ...listOf(firstAvailable).map((one, i) => at(`.firstAvailable[${i}]`, one)),
  ];
  return places.length > 0 ? places : [at(".exactly", undefined)];
}
