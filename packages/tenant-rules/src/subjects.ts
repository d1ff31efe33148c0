import type { UserInfo } from "@pratique/core";
import type { SUBJECT_KINDS } from "./schema/permissions.js";

/** A user, a group, or a ServiceAccount by its username. */
export interface Subject {
  kind: (typeof SUBJECT_KINDS)[number];
  name: string;
}

/** One key for all the ways to name the same requester. */
export function keyOf({ kind, name }: { kind: string; name: string }): string {
  return `${kind === "Group" ? "Group" : "User"}:${name}`;
}

export function keysOf({ username, groups }: UserInfo): string[] {
  const ofGroups = (groups ?? []).map((name) => keyOf({ kind: "Group", name }));
  return username ? [keyOf({ kind: "User", name: username }), ...ofGroups] : ofGroups;
}

export class SubjectSet {
  readonly #users = new Set<string>();
  readonly #groups = new Set<string>();

  constructor(subjects: readonly { kind: string; name: string }[]) {
    for (const { kind, name } of subjects) (kind === "Group" ? this.#groups : this.#users).add(name);
  }

  includes({ username = "", groups }: UserInfo): boolean {
    return this.#users.has(username) || (groups?.some((group) => this.#groups.has(group)) ?? false);
  }
}
