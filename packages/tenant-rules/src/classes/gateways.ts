import {
  andThen,
  type ClusterView,
  type GroupVersionKind,
  type KubeObject,
  type MaybePromise,
  recordOf,
} from "@pratique/core";
import type { Report } from "../report.js";
import type { ClassList } from "./class-list.js";

const FIELD = "spec.gatewayClassName";

export function setGatewayClass({ defaultName }: ClassList, gateway: KubeObject): void {
  const spec = recordOf(gateway.spec);
  if (!spec.gatewayClassName) gateway.spec = { ...spec, gatewayClassName: defaultName };
}

export function validateGatewayClass(
  list: ClassList,
  gateway: KubeObject,
  { version }: GroupVersionKind,
  cluster: ClusterView,
  report: Report,
): MaybePromise<void> {
  const { gatewayClassName: given } = recordOf(gateway.spec);
  const [name, kind] = [typeof given === "string" ? given : undefined, { ...list.type.kind, version }];
  return andThen(list.require([{ field: FIELD, name }], cluster, report, kind), () => {
    if (report.isDenied || !name) return;
    return andThen(cluster.get(kind, name), (found) => {
      if (!found) list.deny(FIELD, `the gateway class "${name}" does not exist, and is denied`, report);
    });
  });
}
