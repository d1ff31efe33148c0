import {
  type AdmissionRequest,
  type ClusterView,
  type Context,
  isEnforcing,
  type KubeObject,
  type Mutator,
  type Plugin,
  systemClock,
  type Validator,
} from "@pratique/core";
import { namespaceOf } from "@pratique/matcher";
import { viewAllocator } from "./admission/allocator.js";
import { INGRESSES_BY_ROUTE, OLD_INGRESSES_BY_ROUTE } from "./admission/collisions.js";
import { Cordon } from "./admission/cordon.js";
import { managedObjectGuards } from "./admission/managed-object-guard.js";
import { Membership } from "./admission/membership.js";
import { namespaceMutators, namespaceValidators } from "./admission/namespace-policies.js";
import { objectMutators } from "./admission/object-mutators.js";
import { objectValidators } from "./admission/object-validators.js";
import { RulesCache } from "./admission/request-rules.js";
import { tenantNamespaceOf } from "./admission/tenant-namespace.js";
import { deletionValidator, tenantOwnerValidator } from "./admission/tenant-policies.js";
import type { ObjectCheck } from "./admission/tenant-objects.js";
import { validateTenant } from "./admission/tenants.js";
import { kindsJudgedBy } from "./background-kinds.js";
import { TenantConnection } from "./connection.js";
import { finalizeTenants } from "./controllers/finalizer.js";
import { runControllers } from "./controllers/run.js";
import { Directory } from "./directory.js";
import { IdleMode } from "./idle-mode.js";
import { TenantLimits } from "./limits.js";
import { HAS_TENANT, TENANT_MATCH } from "./matches.js";
import { NAMESPACE_OWNER_ROLE, TENANT_FINALIZER, TENANT_OWNER_KIND } from "./names.js";
import { needsFor } from "./needs.js";
import { needsToKeep, objectResources } from "./object-resources.js";
import { objectsKeptIn } from "./offline-objects.js";
import { DEFAULT_BINDABLE_ROLES, DEFAULT_RESERVATION_SECONDS, type TenantOptions } from "./options.js";
import type { PolicyContext } from "./policy-context.js";
import { TENANT_OWNERS_BY_SUBJECT } from "./tenant-owners.js";

const ALL_INGRESSES = [INGRESSES_BY_ROUTE, OLD_INGRESSES_BY_ROUTE];

/** Enforces the given Tenants and those in the cluster. With a connection it also reserves, and runs the controllers. */
export function tenantRules(options: TenantOptions = {}): Plugin {
  const directory = new Directory(options);
  const bindableRoles = [...new Set([...(options.bindableRoles ?? DEFAULT_BINDABLE_ROLES), NAMESPACE_OWNER_ROLE])];
  const reservationMs = (options.reservationSeconds ?? DEFAULT_RESERVATION_SECONDS) * 1000;
  const idleMode = new IdleMode();
  let allocator = viewAllocator(systemClock, ALL_INGRESSES);
  let live: TenantConnection | undefined;
  let server: ObjectCheck["server"];

  const viewOf = (context: Context): ClusterView => live?.cluster ?? context.cluster;
  const membershipOf = (request: AdmissionRequest, context: Context): Membership =>
    new Membership(request, directory, viewOf(context));
  const rules = new RulesCache((request, context) =>
    tenantNamespaceOf(namespaceOf(request), request.userInfo, directory, viewOf(context)),
  );
  const where = options.readsCapsuleLabel ? {} : { namespaceSelector: HAS_TENANT };
  const forObjects = {
    mutators: objectMutators(where, rules),
    validators: objectValidators(where, rules, () => allocator),
  };

  const shared: PolicyContext = { directory, where, rules, viewOf, membershipOf, live: () => live };
  const limits = new TenantLimits(shared);
  const cordon = new Cordon(shared);
  const keptKinds = directory.given
    .list()
    .flatMap((one) => directory.versionOf(one).spec.objects.map(({ kind }) => kind));
  const keptResources = objectResources(options.objectResources ?? [], keptKinds);
  const objectGuards = managedObjectGuards(shared, keptResources);

  const tenantMutator: Mutator = {
    name: "tenant-spec",
    id: "tenant-spec/setFinalizer",
    match: TENANT_MATCH,
    allowsExceptions: false,
    mutate: ({ object }, request) => live && addFinalizer(object, request),
  };
  const tenantValidator: Validator = {
    name: "tenant-spec",
    id: "tenant-spec/spec",
    match: TENANT_MATCH,
    allowsExceptions: false,
    reservesIdempotently: true,
    validate: (request, context) =>
      validateTenant(request, {
        directory,
        cluster: viewOf(context),
        bindableRoles,
        objectResources: keptResources,
        live,
        server: context.cluster.isBackgroundScan ? undefined : server,
      }),
    // The first Tenant is held back until its rules can be enforced.
    async reserve({ operation }, { signal }) {
      idleMode.end();
      if (operation !== "CREATE" || !live || (await live.untilWebhooksCoverTenants(signal))) return undefined;
      const message =
        "the webhooks do not cover Tenants yet; until they do, its rules do not hold and its owners get no rights";
      return { findings: [{ action: "warn", message }] };
    },
  };

  const forTenants = [tenantValidator, deletionValidator, tenantOwnerValidator(shared, bindableRoles)];

  return {
    name: "tenant-rules",
    needs: [...needsFor(bindableRoles), ...needsToKeep(keptResources), ...limits.needs],
    start(host) {
      directory.skippedNamespaces = [host.namespace, ...host.ignoredNamespaces];
      live = host.connection && new TenantConnection(host, host.connection, directory);
      directory.isConnected = live !== undefined;
      // Where nothing is enforced, no controller keeps the ledgers.
      const indexes = live ? [INGRESSES_BY_ROUTE] : ALL_INGRESSES;
      allocator = live && isEnforcing(host) ? live.allocator : viewAllocator(host.clock, indexes);
      if (!live) directory.account = options.account ?? `system:serviceaccount:${host.namespace}:${host.id}`;
      directory.clusterAdmins.clock = host.clock;
      server = host.connection && { client: host.connection.client, namespace: host.namespace };
      limits.start(host);
    },
    async prepare(host) {
      await Promise.all([
        live?.prepare(options.account === undefined, () => idleMode.end()),
        live?.cluster.cache([{ kind: TENANT_OWNER_KIND, indexes: [TENANT_OWNERS_BY_SUBJECT] }], host.signal),
      ]);
      cordon.follow(host);
      const awaitsFirst = directory.given.size === 0 && !options.tenantUsers?.length;
      const connected = live;
      if (!awaitsFirst || !connected) return;
      connected.onLabelledNamespace(() => idleMode.noteLabelledNamespace());
      await idleMode.begin(host, () => connected.seesNoTenant());
    },
    get mutators() {
      const forNamespaces = namespaceMutators(!idleMode.isOn, membershipOf);
      return [
        ...(idleMode.skipsObjects ? [] : [...forObjects.mutators, ...limits.mutators]),
        ...forNamespaces,
        tenantMutator,
      ];
    },
    get validators() {
      const forNamespaces = namespaceValidators(!idleMode.isOn, membershipOf);
      return [
        ...(idleMode.skipsObjects ? [] : forObjects.validators),
        ...forNamespaces,
        ...(idleMode.skipsObjects ? [] : [...limits.validators, ...objectGuards]),
        ...cordon.validators,
        ...forTenants,
      ];
    },
    get backgroundKinds() {
      const stored = (live?.storedTenants ?? []).filter(({ metadata }) => !directory.given.get(metadata?.name ?? ""));
      return kindsJudgedBy([...directory.given.list(), ...stored].map((tenant) => directory.versionOf(tenant).spec));
    },
    hooks: {
      after(phase, request, verdict) {
        rules.clear();
        if (phase === "validate" && verdict.findings.length > 0) live?.recordAudits(request, verdict);
      },
    },
    keptIn: (namespace, { cluster }) => objectsKeptIn(namespace, directory, cluster),
    releaseFinalizers: (host) => finalizeTenants(host, directory),
    controllers: [
      {
        name: "tenants",
        run: (term) => live && runControllers(term, { live, directory, bindableRoles, reservationMs }),
      },
      ...limits.controllers,
    ],
  };
}

/** The controller would add the finalizer too, but a Tenant could get a namespace and be deleted before it did. */
function addFinalizer(tenant: KubeObject, { operation }: AdmissionRequest): void {
  const finalizers = tenant.metadata?.finalizers ?? [];
  if (operation !== "CREATE" || finalizers.includes(TENANT_FINALIZER)) return;
  (tenant.metadata ??= {}).finalizers = [...finalizers, TENANT_FINALIZER];
}
