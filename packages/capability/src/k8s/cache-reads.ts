import type { ClusterNeed, GroupVersionKind } from "@pratique/core";

/** Whether the needs have every replica keep this version of this kind in a cache. */
export function isCached({ group, version, kind }: GroupVersionKind, needs: readonly ClusterNeed[] = []): boolean {
  return needs.some(
    (need) =>
      (need.cached ?? Boolean(need.indexes?.length)) &&
      need.kind.kind === kind &&
      need.kind.group === group &&
      need.kind.version === version,
  );
}
