import type { k8s, KubeObject } from "@pratique/core";
import { kindClasses } from "../kinds.js";
import type { K8s as AnyK8s } from "./k8s.js";

export interface EventOptions {
  eventType: string;
  eventReason: string;
  reportingComponent: string;
  reportingInstance: string;
}

type WriteEvent = (about: KubeObject, event: Partial<k8s.CoreEvent>, options: EventOptions) => Promise<void>;

export function eventWriter(K8s: typeof AnyK8s): WriteEvent {
  return async (about, event, options) => {
    const { apiVersion, kind, metadata: { name, namespace, uid } = {} } = about;
    const { eventType: type, eventReason: reason, reportingComponent, reportingInstance } = options;
    await K8s(kindClasses.CoreEvent).Create({
      type,
      reason,
      ...event,
      // The Events of cluster-scoped objects are kept in `default`.
      metadata: { namespace: namespace ?? "default", generateName: name },
      involvedObject: { apiVersion, kind, name, namespace, uid },
      firstTimestamp: new Date().toISOString(),
      reportingComponent,
      reportingInstance,
    });
  };
}
