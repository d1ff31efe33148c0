import { andThen, type MaybePromise, type UserInfo } from "@pratique/core";
import { RuleFault } from "../compiled-spec.js";
import type { Report } from "../report.js";
import type { RuleSet } from "../rules/rule-set.js";
import type { AudienceMember } from "../schema/permissions.js";
import type { TenantNamespace } from "./tenant-namespace.js";

/** The rules for one user's requests in a namespace. If they cannot be worked out, that is a denial. */
export function rulesFor(
  user: UserInfo,
  tenantNamespace: TenantNamespace,
  report: Report,
): MaybePromise<RuleSet | undefined> {
  const { namespace, tenant } = tenantNamespace;
  const rules = tenant.rulesIn(namespace);
  if (rules instanceof RuleFault) {
    reportFault(rules, report);
    return undefined;
  }
  if (!rules.hasAudiences) return rules.all;
  return andThen(audienceOf(user, tenantNamespace, rules.asksForTenantUsers), (isRequester) =>
    rules.forAudience(isRequester),
  );
}

export function reportFault({ rule, reason }: RuleFault, report: Report): void {
  report.deny(undefined, "the request cannot be judged, and is denied", rule, reason);
}

/** Tells whether a member of an audience is this user. It takes other Tenants to tell a tenant user, so that is optional. */
export function audienceOf(
  user: UserInfo,
  { tenant, directory, cluster }: TenantNamespace,
  asksForTenantUsers: boolean,
): MaybePromise<(member: AudienceMember) => boolean> {
  return andThen(
    asksForTenantUsers && directory.isTenantUser(user, cluster),
    (isTenantUser) =>
      ({ kind, name }: AudienceMember) => {
        if (kind === "Group") return user.groups?.includes(name) ?? false;
        if (kind !== "Custom") return user.username === name;
        if (name === "TenantOwner") return directory.owns(user, tenant);
        if (name === "Administrator") return directory.isAdministrator(user);
        return name === "Controller" ? directory.isOwnAccount(user) : isTenantUser;
      },
  );
}
