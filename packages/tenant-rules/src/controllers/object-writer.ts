import {
  addressOf,
  getOwn,
  type GroupVersionKind,
  type Informer,
  isKubeError,
  isRecord,
  jsonEqual,
  kindKey,
  kindOf,
  type KubeObject,
  listOf,
  type ObjectAddress,
  toGroupVersionKind,
} from "@pratique/core";
import { digestOf } from "../digest.js";
import { TENANT_LABEL } from "../names.js";
import { LIMIT_RANGE_KIND, NETWORK_POLICY_KIND, objectKey } from "../namespace-objects.js";
import { ROLE_BINDING_KIND, SERVICE_ACCOUNT_KIND } from "../roles.js";
import type { ControllerContext } from "./controller-context.js";

const FIELD_MANAGER = "pratique-objects";
/** No controller writes their specs, and a field that someone adds to one can undo the rest. */
const WHOLLY_KEPT = [NETWORK_POLICY_KIND, LIMIT_RANGE_KIND].map(kindKey);

/** Some of their fields only a new object can change, and deleting one loses nothing that the Tenant does not hold. */
const REPLACEABLE = [toGroupVersionKind("v1", "Secret"), toGroupVersionKind("v1", "ConfigMap"), ROLE_BINDING_KIND].map(
  kindKey,
);

/** Kubernetes makes it in each namespace, and may well come first. */
const isDefaultAccount = ({ kind, name }: ObjectAddress): boolean =>
  name === "default" && kindKey(kind) === kindKey(SERVICE_ACCOUNT_KIND);
const isOurs = ({ metadata }: KubeObject): boolean => metadata?.labels?.[TENANT_LABEL] !== undefined;
const placeOf = ({ kind, name, namespace = "" }: ObjectAddress): string => `${namespace}/${objectKey(kind, name)}`;

/** Applies and deletes the objects of Tenants' namespaces, and reports the namespace of one that changes. */
export class ObjectWriter {
  readonly #watches = new Map<string, Informer>();
  /** A digest of what was last applied and what came of it. Defaults and mutations are no drift. */
  readonly #applied = new Map<string, string>();

  constructor(
    private readonly context: ControllerContext,
    private readonly onChange: (namespace: string) => void,
  ) {}

  async keep(wanted: KubeObject, signal: AbortSignal): Promise<void> {
    const { client } = this.context;
    const address = addressOf(wanted);
    const cached = (await this.#watch(address.kind)).get(address.name, address.namespace);
    if (cached && this.#applied.get(placeOf(address)) === stateOf(wanted, cached)) return;

    const options = { signal, fieldManager: FIELD_MANAGER };
    const apply = (): Promise<KubeObject> => client.apply(wanted, { ...options, force: true });
    let stored = await apply().catch(async (error: unknown) => {
      if (!cached || !isKubeError(error, "Invalid") || !REPLACEABLE.includes(kindKey(address.kind))) throw error;
      // The conflict is found last, so it shows that nothing else would refuse the replacement.
      await client.create(wanted, { signal, dryRun: true }).catch((refusal: unknown) => {
        if (!isKubeError(refusal, "AlreadyExists")) throw refusal;
      });
      await client.delete(address, { signal, preconditions: { uid: cached.metadata?.uid } });
      return apply();
    });
    if (WHOLLY_KEPT.includes(kindKey(address.kind)) && hasForeignSpec(stored)) {
      const metadata = {
        ...stored.metadata,
        managedFields: managersOf(stored).filter(({ manager }) => manager === FIELD_MANAGER),
      };
      stored = await client.update({ ...stored, metadata, spec: wanted.spec }, options);
    }
    this.#applied.set(placeOf(address), stateOf(wanted, stored));
  }

  /** Throws if the name is taken by an object that is not Pratique's. */
  async checkFree(wanted: KubeObject, signal: AbortSignal): Promise<void> {
    const stored = await this.context.client.get(addressOf(wanted), { signal });
    if (!stored || isOurs(stored)) return;
    if (isDefaultAccount(addressOf(wanted)) && !overwrites(wanted, stored)) return;
    const label = `${TENANT_LABEL}=${wanted.metadata?.labels?.[TENANT_LABEL] ?? ""}`;
    throw new Error(
      `the ${kindOf(wanted).kind} "${wanted.metadata?.name ?? ""}" exists already; delete it, or give it the label ${label} to have it overwritten`,
    );
  }

  /** One that has lost the label has been taken over by someone, and stays. */
  async delete(address: ObjectAddress, signal: AbortSignal): Promise<void> {
    const { client } = this.context;
    const stored = (await client.resourceOf(address.kind, { signal })) && (await client.get(address, { signal }));
    if (stored && isOurs(stored)) {
      const { apiVersion, kind, metadata: { name, namespace, uid } = {} } = stored;
      // Its Pods' tokens would go with it, so only what was applied is taken off.
      if (isDefaultAccount(address))
        await client.apply(
          { apiVersion, kind, metadata: { name, namespace } },
          { signal, fieldManager: FIELD_MANAGER },
        );
      else await client.delete(address, { signal, preconditions: { uid } });
    }
    this.#applied.delete(placeOf(address));
  }

  async #watch(kind: GroupVersionKind): Promise<Informer> {
    const { connection, host } = this.context;
    let informer = this.#watches.get(kindKey(kind));
    if (!informer) {
      informer = connection.informers.hold(kind, host.signal, { labelSelector: TENANT_LABEL });
      this.#watches.set(kindKey(kind), informer);
      informer.subscribe(({ object }) => this.onChange(object.metadata?.namespace ?? ""));
    }
    await informer.settled();
    if (informer.isFilled) return informer;
    throw new Error(`Pratique cannot watch the kind ${kind.kind}; if the cluster has it, name it with --tenant-object`);
  }
}

/** Whether `stored` has another value for something that `wanted` sets. */
function overwrites(wanted: unknown, stored: unknown): boolean {
  if (!isRecord(wanted) || !isRecord(stored)) return stored !== undefined && !jsonEqual(wanted, stored);
  return Object.entries(wanted).some(([key, value]) => overwrites(value, getOwn(stored, key)));
}

function stateOf(wanted: KubeObject, { status, metadata, ...content }: KubeObject): string {
  return digestOf([wanted, content, metadata?.uid, metadata?.labels, metadata?.annotations]);
}

function managersOf({ metadata }: KubeObject): Record<string, unknown>[] {
  return listOf(metadata?.managedFields).filter(isRecord);
}

function hasForeignSpec(stored: KubeObject): boolean {
  return managersOf(stored).some(
    ({ manager, fieldsV1 }) => manager !== FIELD_MANAGER && isRecord(fieldsV1) && "f:spec" in fieldsV1,
  );
}
