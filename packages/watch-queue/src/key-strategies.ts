import { KEY_STRATEGIES, type KeyStrategy, type KubeObject, kindOf } from "@pratique/core";

export function queueKey(object: KubeObject, strategy: KeyStrategy = "kindNsName"): string {
  const { group, kind } = kindOf(object);
  const { namespace = "", name = "" } = object.metadata ?? {};
  const parts = [group === "" ? kind : `${kind}.${group}`, namespace, name];
  return parts.slice(0, parts.length - KEY_STRATEGIES.indexOf(strategy)).join("/") || "global";
}
