import type { ClusterNeed, Controller, Host, Mutator, Validator } from "@pratique/core";
import type { PolicyContext } from "./policy-context.js";

/** The limits on what a Tenant may use: namespaces, classes, volumes and nodes. */
export class TenantLimits {
  readonly needs: readonly ClusterNeed[] = [];
  readonly mutators: readonly Mutator[] = [];
  readonly validators: readonly Validator[] = [];
  readonly controllers: readonly Controller[] = [];
  host: Host | undefined;

  constructor(readonly context: PolicyContext) {}

  start(host: Host): void {
    this.host = host;
  }
}
