import { isRecord, type KubeObject, type LabelSelector, type Labels, POD_KIND } from "@pratique/core";
import { compileSelector } from "@pratique/matcher";
import type { ApiClient } from "./api-client.js";

/** The log lines of a Pod, or of the Pods that a workload or a Service selects. */
export async function readLogs(api: ApiClient, object: KubeObject): Promise<string[]> {
  const lines: string[][] = [];
  for (const { metadata: { name = "", namespace = "" } = {} } of await podsOf(api, object)) {
    const log = await api.request("GET", `/api/v1/namespaces/${namespace}/pods/${name}/log`);
    lines.push(
      String(log)
        .split("\n")
        .filter(Boolean)
        .map((line) => `[pod/${name}] ${line}`),
    );
  }
  return lines.flat();
}

async function podsOf(api: ApiClient, object: KubeObject): Promise<KubeObject[]> {
  if (object.kind === "Pod") return [object];
  const given = isRecord(object.spec) ? object.spec.selector : undefined;
  if (!isRecord(given)) throw new TypeError(`Logs: this ${object.kind ?? "object"} selects no Pods`);
  const isPlain = object.kind === "Service" || object.kind === "ReplicationController";
  const selector: LabelSelector = isPlain ? { matchLabels: given as Labels } : given;
  const selects = compileSelector(selector);
  const { items } = await api.select(POD_KIND, { namespace: object.metadata?.namespace, labels: selector.matchLabels });
  return items.filter(({ metadata }) => selects(metadata?.labels));
}
