import { type KubeObject, kindOf } from "@pratique/core";

export const KEY_STRATEGIES = ["kindNsName", "kindNs", "kind", "global"] as const;

/** Which objects wait for each other: none, those of one kind in one namespace, those of one kind, or all. */
export type KeyStrategy = (typeof KEY_STRATEGIES)[number];

export function queueKey(object: KubeObject, strategy: KeyStrategy = "kindNsName"): string {
  const { group, kind } = kindOf(object);
  const { namespace = "", name = "" } = object.metadata ?? {};
  const parts = [group === "" ? kind : `${kind}.${group}`, namespace, name];
  return parts.slice(0, parts.length - KEY_STRATEGIES.indexOf(strategy)).join("/") || "global";
}
