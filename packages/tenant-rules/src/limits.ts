import {
  type ClusterNeed,
  type Controller,
  type Host,
  isEnforcing,
  type Mutator,
  type Validator,
} from "@pratique/core";
import { CLASS_TYPES } from "./classes/tenant-classes.js";
import { claimRefValidator, VOLUME_KIND } from "./classes/volumes.js";
import { GATEWAY_GROUP, ROUTE_KINDS } from "./gateway-routes.js";
import { LEDGER_KIND } from "./names.js";
import type { PolicyContext } from "./policy-context.js";
import { namespaceQuotaValidator, type SharedLedgers } from "./quota/namespace-validator.js";
import { VALIDATING_WEBHOOKS_KIND } from "./registered-webhooks.js";

const READ = ["get", "list", "watch"];

/** The limit on namespaces, and the rights that quotas, classes, volumes and routes take. */
export class TenantLimits {
  readonly needs: readonly ClusterNeed[] = [
    { kind: LEDGER_KIND, resource: "tenantledgers", inOwnNamespace: true, verbs: ["patch"] },
    { kind: VALIDATING_WEBHOOKS_KIND, verbs: ["list", "watch"] },
    { kind: VOLUME_KIND, verbs: [...READ, "patch"] },
    ...[CLASS_TYPES.priority, CLASS_TYPES.runtime].map(({ kind }) => ({ kind, verbs: READ })),
    ...[CLASS_TYPES.storage, CLASS_TYPES.device].map(({ kind }) => ({ kind, verbs: ["get"] })),
    { kind: CLASS_TYPES.gateway.kind, resource: "gatewayclasses", verbs: ["get"] },
    ...ROUTE_KINDS.map((kind) => ({
      kind: { group: GATEWAY_GROUP, version: "v1", kind },
      resource: `${kind.toLowerCase()}s`,
      verbs: READ,
    })),
  ];
  readonly mutators: readonly Mutator[] = [];
  readonly validators: readonly Validator[];
  readonly controllers: readonly Controller[] = [];
  #shared: SharedLedgers | undefined;

  constructor(private readonly context: PolicyContext) {
    this.validators = [namespaceQuotaValidator(context, () => this.#shared), claimRefValidator(context)];
  }

  start(host: Host): void {
    const [live, client] = [this.context.live(), host.connection?.client];
    // Where nothing is enforced, no controller keeps the ledgers.
    this.#shared = live && client && isEnforcing(host) ? { ...live.quotas, client } : undefined;
  }
}
