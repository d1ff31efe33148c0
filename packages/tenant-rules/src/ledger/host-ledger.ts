import type { ClusterView, GroupVersionKind, KubeObject } from "@pratique/core";
import { type Holder, holderOf, INGRESSES_BY_ROUTE } from "../admission/collisions.js";
import { digestOf } from "../digest.js";
import { routeIndexesIn } from "../route-indexes.js";
import { routesOf, spellingsOf } from "../routes.js";
import type { HostClaim, LedgerSpec } from "../schema/ledger.js";
import { type Attempt, isDecidedBy } from "./attempt.js";

// A claim stays for as long as its object has the paths. If it ended with its attempts, a replica whose cache lags
// would find the path in neither place.

export function hostLedgerName(host: string): string {
  return `host-${digestOf(host)}`;
}

/** Undefined if the cluster does not serve it, so that there is no such object. */
export async function kindOfHolder({ kind }: Holder, cluster: ClusterView): Promise<GroupVersionKind | undefined> {
  if (kind === undefined) return INGRESSES_BY_ROUTE.kind;
  return (await routeIndexesIn(cluster, kind)).find((index) => index.kind.kind === kind)?.kind;
}

export function pathsOn(host: string, object: KubeObject | undefined): string[] {
  const paths = routesOf(object).flatMap((route) => (route.host === host ? route.spellings : []));
  return [...new Set(paths)].sort();
}

/** The paths that an object has or may get. An earlier release stored them as written, so one may be empty, or end in slashes. */
export function pathsHeldBy({ paths, attempts }: HostClaim): Set<string> {
  const held = [...paths, ...attempts.flatMap((attempt) => attempt.paths)];
  return new Set(
    held.flatMap((path) => (path === "" || path.endsWith("//") ? [path, ...spellingsOf(path, "Prefix")] : path)),
  );
}

export function claimPaths(spec: LedgerSpec, host: string, holder: Holder, attempt: Attempt, paths: string[]): void {
  const { claims } = (spec.host ??= { name: host, claims: [] });
  let claim = claims.find(
    ({ kind, namespace, name }) => kind === holder.kind && namespace === holder.namespace && name === holder.name,
  );
  if (!claim) claims.push((claim = { ...holder, paths: [], attempts: [] }));
  if (holder.parents) claim.parents = [...new Set([...(claim.parents ?? []), ...holder.parents])];
  claim.attempts = [...claim.attempts.filter(({ ticket }) => ticket !== attempt.ticket), { ...attempt, paths }];
}

/** `object` must have been read from the API server after the ledger was, and after the attempts in `ended` had ended. */
export function settlePaths(claim: HostClaim, host: string, object: KubeObject | undefined, ended?: Set<string>): void {
  claim.paths = pathsOn(host, object);
  claim.attempts = claim.attempts.filter((attempt) => !ended?.has(attempt.ticket) && !isDecidedBy(object, attempt));
  if (object && claim.attempts.length === 0) Object.assign(claim, holderOf(object, claim.namespace, claim.name));
}

export function releasePaths(spec: LedgerSpec, { ticket }: Attempt): void {
  for (const claim of spec.host?.claims ?? []) claim.attempts = claim.attempts.filter((one) => one.ticket !== ticket);
  dropEmptyClaims(spec);
}

export function dropEmptyClaims(spec: LedgerSpec): void {
  if (!spec.host) return;
  spec.host.claims = spec.host.claims.filter(({ paths, attempts }) => paths.length + attempts.length > 0);
  if (spec.host.claims.length === 0) delete spec.host;
}
