import { jsonEqual, type KubeObject } from "@pratique/core";
import { WHO_ADMINISTERS } from "./administrators.js";
import { CompiledSpec, type NamespaceRules, RuleFault } from "./compiled-spec.js";
import { TENANT_KIND, TENANT_LABEL } from "./names.js";
import { readTenant } from "./schema/tenant.js";

/** One Tenant as it was at one time. */
export class TenantVersion {
  readonly name: string;
  /** That of an invalid Tenant is empty. */
  readonly spec: CompiledSpec;
  /** Set if it is invalid or unreadable. Admission refuses an invalid one, but only while a webhook is registered. */
  readonly fault: RuleFault | undefined;
  readonly #rules = new WeakMap<KubeObject, NamespaceRules | RuleFault>();

  /** A change of status or metadata keeps what `earlier` has compiled. */
  constructor(
    readonly object: KubeObject,
    earlier?: TenantVersion,
  ) {
    this.name = object.metadata?.name ?? "";
    if (earlier && jsonEqual(earlier.object.spec, object.spec)) {
      this.spec = earlier.spec;
      this.fault = earlier.fault;
      return;
    }
    const { spec, problems } = readTenant(object);
    const error = problems.find(({ severity }) => severity === "error");
    this.fault = error && new RuleFault(error.path, `the Tenant is invalid: ${error.message}`);
    this.spec = new CompiledSpec(error ? {} : spec, this.name);
  }

  get isTerminating(): boolean {
    return Boolean(this.object.metadata?.deletionTimestamp);
  }

  rulesIn(namespace: KubeObject): NamespaceRules | RuleFault {
    let rules = this.fault ?? this.#rules.get(namespace);
    if (!rules) {
      rules = this.spec.rulesIn({ tenant: this.object, namespace });
      // A Namespace that is under mutation may yet change.
      if (Object.isFrozen(namespace)) this.#rules.set(namespace, rules);
    }
    return rules;
  }
}

/** Stands for a Tenant that the API server will not show, and that may or may not exist. */
export class UnreadableTenant extends TenantVersion {
  override readonly fault = new RuleFault(
    "spec",
    `Pratique's account may not read Tenants; allow it to get, list and watch tenants.${TENANT_KIND.group}, or remove the label ${TENANT_LABEL} from the namespace`,
  );

  constructor(name: string) {
    super({ metadata: { name } });
  }
}

/** Stands for the Tenant that a namespace's label names, when there is none. */
export class MissingTenant extends TenantVersion {
  override readonly fault = new RuleFault(
    "spec",
    `there is no such Tenant; an administrator must create it, or remove the label ${TENANT_LABEL} from the namespace; ${WHO_ADMINISTERS}`,
  );

  constructor(name: string) {
    super({ metadata: { name } });
  }
}
