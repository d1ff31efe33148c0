import {
  type AdmissionRequest,
  andThen,
  type Context,
  type Finding,
  isPromise,
  type KubeObject,
  type MatchResources,
  type MaybePromise,
  type ResourceRule,
  type Validator,
} from "@pratique/core";
import { ANY_OBJECT, GATEWAY_ROUTES, INGRESSES, POD_SUBRESOURCE, STATUSES, writesOf } from "../matches.js";
import { Report } from "../report.js";
import type { Allocator } from "./allocator.js";
import { checkFieldTypes } from "./field-types.js";
import { OBJECT_CHECKS } from "./object-checks.js";
import { checkPromotion } from "./promotion.js";
import type { RequestRules, RulesCache } from "./request-rules.js";

export const OBJECT_POLICY = "tenant-rules";

const NONE: readonly Finding[] = [];
const JUDGED = [ANY_OBJECT, POD_SUBRESOURCE.ephemeralcontainers, POD_SUBRESOURCE.resize];

type Run = (found: RequestRules, object: KubeObject, request: AdmissionRequest, report: Report) => MaybePromise<void>;

/** A validator for each check of the objects in Tenants' namespaces. `where` selects those namespaces. */
export function objectValidators(where: MatchResources, cache: RulesCache, allocator: () => Allocator): Validator[] {
  /** The requests that the first validator could not judge. It has denied them, so the others need not. */
  const failed = new WeakSet<AdmissionRequest>();

  function judge(run: Run, request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[]> {
    const found = failed.has(request) ? undefined : cache.get(request, context);
    if (!isPromise(found)) return report(run, found, request);
    return found.then((late) => report(run, late, request));
  }
  const validator = (id: string, resourceRules: ResourceRule[], run: Run): Validator => ({
    name: OBJECT_POLICY,
    id: `${OBJECT_POLICY}/${id}`,
    match: { ...where, resourceRules },
    exempts: "finalizer-removal",
    readsOnly: true,
    validate: (request, context) => judge(run, request, context),
  });
  const reserving = (step: "reserveHosts" | "reserveQuota"): Pick<Validator, "reserve" | "reservesIdempotently"> => ({
    reservesIdempotently: true,
    reserve: (request, context) =>
      andThen(
        cache.get(request, context),
        (found) => found && allocator()[step](request, found.tenantNamespace, context),
      ),
  });

  /** Closes a namespace whose Tenant is gone, invalid or out of reach. */
  function guard(request: AdmissionRequest, context: Context): MaybePromise<readonly Finding[]> {
    const fail = (error: unknown): never => {
      failed.add(request);
      throw error;
    };
    try {
      failed.delete(request);
      const findings = andThen(cache.refresh(request, context), (found) => {
        if (!found) return NONE;
        checkFieldTypes(request.object, request.kind);
        checkFieldTypes(request.oldObject, request.kind);
        return found.tenantNamespace.tenant.fault ? found.faults : NONE;
      });
      return isPromise(findings) ? findings.catch(fail) : findings;
    } catch (error) {
      return fail(error);
    }
  }

  return [
    { ...validator("membership", [...JUDGED, STATUSES], () => undefined), allowsExceptions: false, validate: guard },
    validator("templates", JUDGED, ({ tenantNamespace, faults }, _object, _request, report) => {
      if (!tenantNamespace.tenant.fault) report.addAll(faults);
    }),
    ...OBJECT_CHECKS.map((check) =>
      validator(
        check.id,
        check.resourceRules,
        ({ rules, tenantNamespace }, object, request, report) =>
          rules && check.run(object, rules, report, request, tenantNamespace),
      ),
    ),
    {
      ...validator("ownerPromotion", [writesOf("serviceaccounts")], (found, _object, request, report) =>
        checkPromotion(request, found.tenantNamespace, report),
      ),
      allowsExceptions: false,
    },
    {
      ...validator(
        "ingressOptions.hostnameCollisionScope",
        [INGRESSES, GATEWAY_ROUTES],
        (found, _object, request, report) => allocator().checkHosts(request, found.tenantNamespace, report),
      ),
      ...reserving("reserveHosts"),
    },
    {
      ...validator("quota", [ANY_OBJECT, POD_SUBRESOURCE.resize, STATUSES], (found, object, request, report) => {
        requireAmounts(found, object, request, report);
        // A stored object has its share already, and would count twice.
        if (found.isStored) return;
        return allocator().checkQuota(request, found.tenantNamespace, report, found.isDenied || report.isDenied);
      }),
      ...reserving("reserveQuota"),
      reservesLast: true,
    },
  ];
}

function report(
  run: Run,
  found: RequestRules | undefined,
  request: AdmissionRequest,
): MaybePromise<readonly Finding[]> {
  if (!found || !request.object) return NONE;
  const own = new Report(found.tenantNamespace.tenant.name);
  const done = run(found, request.object, request, own);
  return isPromise(done) ? done.then(() => findingsOf(own, found)) : findingsOf(own, found);
}

function findingsOf(own: Report, found: RequestRules): readonly Finding[] {
  found.isDenied ||= own.isDenied;
  return own.findings;
}

const requireAmounts = (
  ...[{ tenantNamespace, rules }, pod, { operation, resource }, report]: Parameters<Run>
): void => {
  if (!rules || operation !== "CREATE" || resource.resource !== "pods" || resource.group !== "") return;
  const { tenant, namespace } = tenantNamespace;
  for (const quota of tenant.spec.quotasFor("pods", namespace.metadata?.labels)) quota.requireAmounts(pod, report);
};
