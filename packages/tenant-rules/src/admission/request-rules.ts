import {
  type AdmissionRequest,
  andThen,
  type Context,
  type Finding,
  isPromise,
  type MaybePromise,
} from "@pratique/core";
import { Report } from "../report.js";
import type { RuleSet } from "../rules/rule-set.js";
import { rulesFor } from "./audience.js";
import type { TenantNamespace } from "./tenant-namespace.js";

export type FindTenantNamespace = (
  request: AdmissionRequest,
  context: Context,
) => MaybePromise<TenantNamespace | undefined>;

/** What all the checks of one request go by. */
export interface RequestRules {
  tenantNamespace: TenantNamespace;
  /** Absent where only quota counts, and where they cannot be worked out. */
  rules: RuleSet | undefined;
  /** Why they cannot be worked out. */
  faults: Finding[];
  /** Whether an earlier check has denied the request. */
  isDenied: boolean;
  /** Whether a background scan asks about an object that exists. */
  isStored: boolean;
}

type Answer = MaybePromise<RequestRules | undefined>;

const isEvent = ({ resource: { resource, group } }: AdmissionRequest): boolean =>
  resource === "events" && (group === "" || group === "events.k8s.io");

/**
 * Finds a request's Tenant and rules once for all its checks. They run one after another, so it keeps only the latest
 * request, and a check that had to wait finds them again.
 */
export class RulesCache {
  #request: AdmissionRequest | undefined;
  #answer: Answer;

  constructor(private readonly find: FindTenantNamespace) {}

  /** Undefined if the namespace belongs to no Tenant. */
  get(request: AdmissionRequest, context: Context): Answer {
    return this.#request === request ? this.#answer : this.refresh(request, context);
  }

  refresh(request: AdmissionRequest, context: Context): Answer {
    this.clear();
    const answer = andThen(this.find(request, context), (found) => found && rulesIn(found, request, context));
    this.#request = request;
    this.#answer = answer;
    if (!isPromise(answer)) return answer;
    return answer.then((settled) => {
      if (this.#answer === answer) this.#answer = settled;
      return settled;
    });
  }

  clear(): void {
    this.#request = this.#answer = undefined;
  }
}

function rulesIn(
  tenantNamespace: TenantNamespace,
  request: AdmissionRequest,
  { cluster }: Context,
): MaybePromise<RequestRules> {
  const report = new Report(tenantNamespace.tenant.name);
  const hasRules = request.subResource !== "status" && !isEvent(request);
  const found = hasRules ? rulesFor(request.userInfo, tenantNamespace, report) : undefined;
  return andThen(found, (rules) => ({
    tenantNamespace,
    rules,
    faults: report.findings,
    isDenied: report.isDenied,
    isStored: cluster.isBackgroundScan === true,
  }));
}
