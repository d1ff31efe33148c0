import {
  type AdmissionRequest,
  andThen,
  type Context,
  type Finding,
  type MaybePromise,
  type Mutator,
  type Validator,
} from "@pratique/core";
import { namespaceMatches } from "../matches.js";
import type { Membership, MembershipDecision } from "./membership.js";
import { validateNamedAccounts } from "./named-accounts.js";
import { validatePrefix } from "./namespace-names.js";
import { validateGuardedKeys, validateNamespaceMetadata } from "./namespace-metadata.js";

export const NAMESPACE_POLICY = "tenant-namespaces";

type MembershipOf = (request: AdmissionRequest, context: Context) => Membership;

const named = (id: string): { name: string; id: string } => ({
  name: NAMESPACE_POLICY,
  id: `${NAMESPACE_POLICY}/${id}`,
});

/** They run last, as those for objects do. */
export function namespaceMutators(hasTenantUsers: boolean, membershipOf: MembershipOf): Mutator[] {
  const common = { match: namespaceMatches(hasTenantUsers).mutate, last: true };
  return [
    {
      ...named("setTenant"),
      ...common,
      allowsExceptions: false,
      mutate: ({ object }, request, context) => membershipOf(request, context).assign(object),
    },
    {
      ...named("setMetadata"),
      ...common,
      mutate: ({ object }, request, context) => membershipOf(request, context).mutateMetadata(object),
    },
  ];
}

export function namespaceValidators(hasTenantUsers: boolean, membershipOf: MembershipOf): Validator[] {
  const validator = (
    id: string,
    validate: (decision: MembershipDecision, request: AdmissionRequest, context: Context) => MaybePromise<Finding[]>,
  ): Validator => ({
    ...named(id),
    match: namespaceMatches(hasTenantUsers).validate,
    validate: (request, context) =>
      andThen(membershipOf(request, context).decide(request.object ?? {}), (decision) =>
        validate(decision, request, context),
      ),
  });
  return [
    { ...validator("membership", ({ denials = [] }) => denials), allowsExceptions: false },
    validator("forceTenantPrefix", ({ tenantNamespace }, { operation }, { cluster }) =>
      tenantNamespace && operation === "CREATE" && !cluster.isBackgroundScan ? validatePrefix(tenantNamespace) : [],
    ),
    validator("namedAccounts", ({ tenantNamespace }, { operation, userInfo }, { cluster }) =>
      tenantNamespace && operation === "CREATE" && !cluster.isBackgroundScan
        ? validateNamedAccounts(userInfo, tenantNamespace)
        : [],
    ),
    validator("metadata", ({ tenantNamespace, isDeleted }, request) =>
      tenantNamespace && !isDeleted ? validateNamespaceMetadata(request, tenantNamespace) : [],
    ),
    {
      ...validator("guardedKeys", ({ tenantNamespace }, request) =>
        tenantNamespace ? validateGuardedKeys(request, tenantNamespace) : [],
      ),
      allowsExceptions: false,
    },
  ];
}
