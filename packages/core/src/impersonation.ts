import type { UserInfo } from "./admission.js";

/** A user as the API server completes an impersonated one. Undefined if nothing is said of them. */
export function impersonated(name: string | undefined, groups: string[] = []): UserInfo | undefined {
  if (name === undefined && groups.length === 0) return undefined;
  const namespace = /^system:serviceaccount:([^:]+):[^:]+$/.exec(name ?? "")?.[1];
  const implied =
    namespace && groups.length === 0 ? ["system:serviceaccounts", `system:serviceaccounts:${namespace}`] : [];
  const isAnonymous = name === "system:anonymous" || groups.includes("system:unauthenticated");
  const standing = isAnonymous ? "system:unauthenticated" : "system:authenticated";
  return { username: name ?? "user", groups: [...new Set([...groups, ...implied, standing])] };
}
