import { type AdmissionRequest, andThen, type MaybePromise } from "@pratique/core";
import { inTurn } from "../in-turn.js";
import { DEFAULT_OWNER_ROLES, PROMOTION_LABEL } from "../names.js";
import type { Report } from "../report.js";
import { Requester } from "../requester.js";
import type { TenantNamespace } from "./tenant-namespace.js";

type Refusal = [rule: string, advice: string];

const NO_OWNER: Refusal = ["spec.owners", "only an owner may create or update a ServiceAccount with this label"];
const SWITCH = "spec.permissions.allowOwnerPromotion";

/** Judges the labels by which a ServiceAccount gets roles, or becomes an owner. */
export function checkPromotion(
  { object, oldObject, userInfo }: AdmissionRequest,
  { tenant, directory, cluster }: TenantNamespace,
  report: Report,
): MaybePromise<void> {
  if (tenant.fault) return;
  const requester = new Requester(userInfo, directory, cluster);
  return inTurn([PROMOTION_LABEL, ...directory.ownerPromotionLabels], (key) => {
    const makesOwner = key !== PROMOTION_LABEL;
    const [value, before] = [object?.metadata?.labels?.[key], oldObject?.metadata?.labels?.[key]];
    if (value === undefined && (!makesOwner || before === undefined)) return;
    const refusal = andThen(requester.owns(tenant), (owns) => {
      if (!owns) return NO_OWNER;
      return makesOwner && value === "true" && value !== before ? refusalToPromote() : undefined;
    });
    return andThen(refusal, (found) => {
      if (!found) return;
      const what = `${value === undefined ? "its removal" : `the value "${value}"`} from "${userInfo.username ?? ""}"`;
      report.deny(`metadata.labels[${key}]`, `${what} is denied`, ...found);
    });
  });

  function refusalToPromote(): MaybePromise<Refusal | undefined> {
    if (!directory.promotesOwners) return [SWITCH, "owner promotion is off; Pratique needs --owner-promotion"];
    if (!directory.promotesOwnersIn(tenant)) return [SWITCH, "owner promotion is off for this Tenant"];
    // A metadata rule can add the label to any write, the controllers' own included.
    if (directory.isOwnAccount(userInfo)) return ["spec.rules", "no rule may promote an account"];
    const roles = DEFAULT_OWNER_ROLES.join(" and ");
    const refusal: Refusal = ["spec.owners", `the account would get ${roles}, so it takes an owner who was given both`];
    return andThen(holdsOwnerRoles(), (holds) => (holds ? undefined : refusal));
  }

  /** Whoever promotes an account can act as it. One that was promoted has no roles to show, so it promotes no other. */
  function holdsOwnerRoles(): MaybePromise<boolean> {
    return andThen(
      requester.ownerRolesIn(tenant),
      (held) =>
        held.includes("cluster-admin") ||
        DEFAULT_OWNER_ROLES.every((role) => held.includes(role)) ||
        requester.isAdministrator(),
    );
  }
}
