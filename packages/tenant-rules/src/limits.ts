import {
  type ClusterNeed,
  type Controller,
  type Host,
  isEnforcing,
  type Mutator,
  type Validator,
} from "@pratique/core";
import { LEDGER_KIND } from "./names.js";
import type { PolicyContext } from "./policy-context.js";
import { namespaceQuotaValidator, type SharedLedgers } from "./quota/namespace-validator.js";
import { VALIDATING_WEBHOOKS_KIND } from "./registered-webhooks.js";

/** The limits on what a Tenant may use: namespaces, classes, volumes and nodes. */
export class TenantLimits {
  readonly needs: readonly ClusterNeed[] = [
    { kind: LEDGER_KIND, resource: "tenantledgers", inOwnNamespace: true, verbs: ["patch"] },
    { kind: VALIDATING_WEBHOOKS_KIND, verbs: ["list", "watch"] },
  ];
  readonly mutators: readonly Mutator[] = [];
  readonly validators: readonly Validator[];
  readonly controllers: readonly Controller[] = [];
  #shared: SharedLedgers | undefined;

  constructor(private readonly context: PolicyContext) {
    this.validators = [namespaceQuotaValidator(context, () => this.#shared)];
  }

  start(host: Host): void {
    const [live, client] = [this.context.live(), host.connection?.client];
    // Where nothing is enforced, no controller keeps the ledgers.
    this.#shared = live && client && isEnforcing(host) ? { ...live.quotas, client } : undefined;
  }
}
