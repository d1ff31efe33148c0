import {
  type AdmissionRequest,
  andThen,
  type ClusterView,
  type Context,
  type Finding,
  type KubeClient,
  type KubeObject,
  type MaybePromise,
  MemoryCluster,
  NAMESPACE_KIND,
  NO_AMOUNTS,
  type Reservation,
  type Validator,
} from "@pratique/core";
import { NAMESPACE_POLICY } from "../admission/namespace-policies.js";
import type { QuotaRequest } from "../ledger/quota-ledger.js";
import { previewQuota, type QuotaDependencies, QuotaReservation } from "../ledger/quota-reservation.js";
import { namespaceMatches } from "../matches.js";
import type { PolicyContext } from "../policy-context.js";
import { Report } from "../report.js";
import { type NamespaceLimit, namespaceLimitOf, NAMESPACES } from "./namespace-limit.js";

export type SharedLedgers = QuotaDependencies & { client: Pick<KubeClient, "get"> };

interface NamespaceRequest extends QuotaRequest {
  quota: NamespaceLimit;
}

/** Enforces `namespaceOptions.quota`: by its ledger where `shared` gives one, and otherwise by the Namespaces in view. */
export function namespaceQuotaValidator(
  { directory, viewOf, membershipOf }: PolicyContext,
  shared: () => SharedLedgers | undefined,
): Validator {
  /** Undefined unless the Namespace joins a Tenant that has a limit. */
  function wantedBy(
    { object, oldObject }: AdmissionRequest,
    view: ClusterView,
  ): MaybePromise<NamespaceRequest | undefined> {
    const [label, name] = [directory.tenantNameOf(object), object?.metadata?.name ?? ""];
    if (label === directory.tenantNameOf(oldObject) || directory.isSkipped(name)) return undefined;
    return andThen(directory.find(label, view), (tenant) => {
      const quota = tenant && namespaceLimitOf(tenant);
      if (!quota) return undefined;
      const after = quota.usageOf(NAMESPACES, object, 0);
      return { tenant, quota, resource: NAMESPACES, namespace: "", name, before: NO_AMOUNTS, after, increase: after };
    });
  }

  /** Whether the API server will refuse the creation as a conflict, which tools such as Helm expect to be told. */
  function conflicts({ tenant }: NamespaceRequest, stored: KubeObject | undefined): boolean {
    return (
      stored !== undefined && (!stored.metadata?.deletionTimestamp || directory.tenantNameOf(stored) === tenant.name)
    );
  }

  async function check(wanted: NamespaceRequest, request: AdmissionRequest, context: Context): Promise<Finding[]> {
    const [view, ledgers] = [viewOf(context), shared()?.ledgers];
    const cluster = view.admitted ?? view;
    // The limit and the count are not for strangers to learn.
    if ((await membershipOf(request, context).decide(request.object ?? {})).denials?.length) return [];
    if (request.operation === "CREATE") {
      const stored =
        cluster instanceof MemoryCluster
          ? cluster.stored(NAMESPACE_KIND, wanted.name)
          : await cluster.get(NAMESPACE_KIND, wanted.name);
      if (conflicts(wanted, stored)) return [];
    }
    const report = new Report(wanted.tenant.name);
    if (ledgers) {
      await previewQuota(wanted, ledgers, report);
    } else {
      const own = await cluster.lookup(directory.namespacesByTenant, wanted.tenant.name);
      const counts = ({ metadata: { name = "" } = {} }: KubeObject): boolean =>
        name !== wanted.name && !directory.isSkipped(name);
      wanted.quota.admitBeside(own.filter(counts).length, report);
    }
    return report.findings;
  }

  async function reserve(request: AdmissionRequest, context: Context): Promise<Reservation | undefined> {
    const [view, dependencies] = [viewOf(context), shared()];
    const wanted = dependencies && (await wantedBy(request, view));
    if (!wanted) return undefined;
    const current = async (): Promise<QuotaRequest[] | undefined> => {
      const tenant = await directory.find(wanted.tenant.name, view);
      return tenant && !tenant.fault ? [await wantedBy(request, view)].filter((one) => one !== undefined) : undefined;
    };
    const demand = { request, namespaceLabels: request.object?.metadata?.labels, quotas: [wanted], current };
    if (request.operation === "CREATE" && conflicts(wanted, await view.get(NAMESPACE_KIND, wanted.name))) {
      // The Namespace may yet go before this one is stored, so its place is held even with no room.
      const forced = await new QuotaReservation(demand, dependencies, {
        signal: context.signal,
        isAdvisory: true,
      }).take();
      const stored = await dependencies.client.get(
        { kind: NAMESPACE_KIND, name: wanted.name },
        { signal: context.signal },
      );
      if (conflicts(wanted, stored)) return { release: () => forced.release() };
      await forced.release();
    }
    return new QuotaReservation(demand, dependencies, context).take();
  }

  return {
    name: NAMESPACE_POLICY,
    id: `${NAMESPACE_POLICY}/quota`,
    match: namespaceMatches(false).validate,
    readsOnly: true,
    validate(request, context) {
      // The reservation is the check, and a stored Namespace has its place already.
      if (context.cluster.isBackgroundScan === true || (shared() && !request.dryRun)) return [];
      return andThen(wantedBy(request, viewOf(context)), (wanted) => (wanted ? check(wanted, request, context) : []));
    },
    reservesIdempotently: true,
    reservesLast: true,
    reserve: (request, context) =>
      directory.tenantNameOf(request.object) === directory.tenantNameOf(request.oldObject)
        ? undefined
        : reserve(request, context),
  };
}
