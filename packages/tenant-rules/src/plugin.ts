import {
  type AdmissionRequest,
  andThen,
  type ClusterView,
  type Context,
  type Finding,
  type KubeObject,
  type MaybePromise,
  type Plugin,
  systemClock,
} from "@pratique/core";
import { namespaceOf } from "@pratique/matcher";
import { viewBookkeeper } from "./admission/bookkeeper.js";
import { Membership } from "./admission/membership.js";
import { mutateObject, validateObject } from "./admission/objects.js";
import { validateTenant } from "./admission/tenants.js";
import { type Territory, territoryOf } from "./admission/territory.js";
import { runControllers } from "./controllers/run.js";
import { Directory } from "./directory.js";
import { Live } from "./live.js";
import { NAMESPACE_MATCHES, objectMatches, TENANT_MATCH } from "./matches.js";
import { NAMESPACE_OWNER_ROLE, TENANT_FINALIZER } from "./names.js";
import { needsFor } from "./needs.js";
import { DEFAULT_BINDABLE_ROLES, DEFAULT_RESERVATION_SECONDS, type TenantOptions } from "./options.js";

/** Enforces the given Tenants and those in the cluster. With a connection it also reserves, and runs the controllers. */
export function tenantRules(options: TenantOptions = {}): Plugin {
  const directory = new Directory(options);
  const bindableRoles = [...new Set([...(options.bindableRoles ?? DEFAULT_BINDABLE_ROLES), NAMESPACE_OWNER_ROLE])];
  const reservationMs = (options.reservationSeconds ?? DEFAULT_RESERVATION_SECONDS) * 1000;
  const objects = objectMatches(!options.readsCapsuleLabel);
  let books = viewBookkeeper(systemClock);
  let live: Live | undefined;

  const viewOf = (context: Context): ClusterView => live?.cluster ?? context.cluster;
  const locate = (request: AdmissionRequest, context: Context): MaybePromise<Territory | undefined> =>
    territoryOf(namespaceOf(request), directory, viewOf(context));
  const recorded = (
    request: AdmissionRequest,
    tenant: string,
    answer: MaybePromise<Finding[]>,
  ): MaybePromise<Finding[]> =>
    andThen(answer, (findings) => {
      live?.events.record(request, tenant, findings);
      return findings;
    });

  return {
    name: "tenant-rules",
    needs: needsFor(bindableRoles),
    start(host) {
      live = host.connection && new Live(host, host.connection, directory);
      books = live?.books ?? viewBookkeeper(host.clock);
      if (!live) directory.account = options.account ?? `system:serviceaccount:${host.namespace}:${host.id}`;
    },
    prepare: () => live?.prepare(options.account === undefined),
    mutators: [
      {
        name: "tenant-rules",
        match: objects.mutate,
        mutate: ({ object }, request, context) =>
          andThen(locate(request, context), (territory) => territory && mutateObject(object, request, territory)),
      },
      {
        name: "tenant-namespaces",
        match: NAMESPACE_MATCHES.mutate,
        mutate: ({ object }, request, context) => new Membership(request, directory, viewOf(context)).mutate(object),
      },
      {
        name: "tenant-spec",
        match: TENANT_MATCH,
        mutate: ({ object }, request) => live && holdFromBirth(object, request),
      },
    ],
    validators: [
      {
        name: "tenant-rules",
        match: objects.validate,
        validate: (request, context) =>
          andThen(locate(request, context), (territory) =>
            territory ? recorded(request, territory.tenant.name, validateObject(request, territory, books)) : [],
          ),
        reserve: (request, context) =>
          live &&
          andThen(locate(request, context), (territory) => territory && books.reserve(request, territory, context)),
      },
      {
        name: "tenant-namespaces",
        match: NAMESPACE_MATCHES.validate,
        validate(request, context) {
          const findings = new Membership(request, directory, viewOf(context)).validate(request.object ?? {});
          return recorded(request, directory.tenantNameOf(request.object) ?? "", findings);
        },
      },
      {
        name: "tenant-spec",
        match: TENANT_MATCH,
        validate: (request, context) =>
          validateTenant(request, { directory, cluster: viewOf(context), bindableRoles, live }),
      },
    ],
    controllers: [
      {
        name: "tenants",
        run: (host) => live && runControllers(host, { live, directory, bindableRoles, reservationMs }),
      },
    ],
  };
}

/** The controller would add the finalizer too, but a Tenant could get a namespace and be deleted before it did. */
function holdFromBirth(tenant: KubeObject, { operation }: AdmissionRequest): void {
  const finalizers = tenant.metadata?.finalizers ?? [];
  if (operation !== "CREATE" || finalizers.includes(TENANT_FINALIZER)) return;
  (tenant.metadata ??= {}).finalizers = [...finalizers, TENANT_FINALIZER];
}
