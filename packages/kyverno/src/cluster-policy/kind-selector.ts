import { type ApiResource, guessPlural, type ResourceRule } from "@pratique/core";

/** An entry of `kinds`, such as `Pod`, `Pod/exec`, `v1/Pod` or `apps/v1/Deployment`. */
export interface KindSelector {
  group: string;
  version: string;
  kind: string;
  subresource: string;
}

const VERSION = /^(v\d+((alpha|beta)\d+)?|\*)$/;

/** Undefined for one that a resource rule cannot express, as a wildcard within a name. */
export function parseKindSelector(text: string): KindSelector | undefined {
  const parts = text.split("/");
  parts.push(...(parts.pop() ?? "").split("."));
  const [first = "", second = ""] = parts;
  const isAnyKind = parts.length === 2 && first === "*" && second === second.toLowerCase();
  const startsAtKind = parts.length === 1 || isAnyKind || (parts.length === 2 && !VERSION.test(first));
  const wildcards = startsAtKind ? ["*", "*"] : parts.length < 4 && VERSION.test(first) ? ["*"] : [];
  const all = [...wildcards, ...parts];
  const [group = "", version = "", kind = "", subresource = ""] = all;
  const isPlain = all.every((part) => part === "*" || /^[\w.-]*$/.test(part));
  return isPlain && all.length <= 4 && kind !== "" ? { group, version, kind, subresource } : undefined;
}

export function isPod({ group, version, kind, subresource }: KindSelector): boolean {
  return kind === "Pod" && subresource === "" && ["", "*"].includes(group) && ["v1", "*"].includes(version);
}

/** The plurals of a kind. `onGuess` hears of one that is neither built in nor defined. */
export function pluralsOf(
  { group, kind }: Pick<KindSelector, "group" | "kind">,
  known: readonly ApiResource[],
  onGuess: (plural: string) => void,
): string[] {
  if (kind === "*") return ["*"];
  const found = known.filter((one) => one.kind === kind && (group === "*" || one.group === group));
  if (found.length > 0) return [...new Set(found.map(({ resource }) => resource))];
  onGuess(guessPlural(kind));
  return [guessPlural(kind)];
}

/** Rules that differ in their resources alone become one. */
export function mergeRules(rules: readonly ResourceRule[]): ResourceRule[] {
  const merged = new Map<string, ResourceRule>();
  for (const rule of rules) {
    // A wildcard may not stand beside what it covers.
    const key = JSON.stringify({ ...rule, resources: rule.resources.filter((one) => one.includes("*")) });
    merged.set(key, { ...rule, resources: [...new Set([...(merged.get(key)?.resources ?? []), ...rule.resources])] });
  }
  return [...merged.values()];
}
