import { andThen, type MaybePromise, type UserInfo } from "@pratique/core";
import { RuleFault } from "../compiled-spec.js";
import { inTurn } from "../in-turn.js";
import type { Report } from "../report.js";
import { Requester } from "../requester.js";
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
  return andThen(audienceOf(user, tenantNamespace, rules.customAudiences), (isRequester) =>
    rules.forAudience(isRequester),
  );
}

export function reportFault({ rule, reason }: RuleFault, report: Report): void {
  report.deny(undefined, "the request cannot be judged, and is denied", rule, reason);
}

/** Tells whether a member of an audience is this user. Of the `Custom` ones, it finds out only those asked for. */
export function audienceOf(
  user: UserInfo,
  { tenant, directory, cluster }: TenantNamespace,
  customAudiences: readonly string[],
): MaybePromise<(member: AudienceMember) => boolean> {
  const requester = new Requester(user, directory, cluster);
  const isAmong = (name: string): MaybePromise<boolean> => {
    if (name === "TenantOwner") return requester.owns(tenant);
    if (name === "Administrator") return requester.isAdministrator();
    return name === "Controller" ? directory.isOwnAccount(user) : requester.isTenantUser();
  };
  const customs: string[] = [];
  const asked = inTurn(customAudiences, (name) =>
    andThen(isAmong(name), (is) => {
      if (is) customs.push(name);
    }),
  );
  return andThen(asked, () => ({ kind, name }: AudienceMember) => {
    if (kind === "Group") return user.groups?.includes(name) ?? false;
    return kind === "Custom" ? customs.includes(name) : user.username === name;
  });
}
