import { apiVersionOf, type Informer, jsonEqual, kindOf, type KubeObject, sleep } from "@pratique/core";
import { WorkQueue } from "@pratique/watch-queue";
import { NAMESPACE_CREATOR_ROLE, NAMESPACE_OWNER_ROLE } from "../names.js";
import { CLUSTER_ROLE_KIND, RBAC_GROUP } from "../roles.js";
import { REGISTRATION_MS } from "../standby.js";
import type { Scene } from "./scene.js";
import { EVERY_TENANT } from "./troubles.js";
import { distinctSubjects, subjectOf } from "./wanted-bindings.js";

const apiVersion = apiVersionOf(CLUSTER_ROLE_KIND);

function roleOver(name: string, verbs: string[]): KubeObject {
  return {
    apiVersion,
    kind: "ClusterRole",
    metadata: { name },
    rules: [{ apiGroups: [""], resources: ["namespaces"], verbs }],
  };
}

/** Keeps the two ClusterRoles that owners get, and the one ClusterRoleBinding by which they may create namespaces. */
export class OwnerRightsController {
  readonly queue: WorkQueue<"all">;
  readonly #watches = new Map<string, Informer>();
  readonly #registered: Promise<void>;

  constructor(private readonly scene: Scene) {
    // On a first start the webhooks are only now being registered, and no owner should make a namespace before they are.
    this.#registered = sleep(scene.host.clock, REGISTRATION_MS, scene.host.signal);
    this.queue = new WorkQueue<"all">({
      ...scene.host,
      name: "tenant-owner-rights",
      key: (all) => all,
      backoff: { firstMs: 100, maxMs: 30_000 },
      handle: (_, { signal }) =>
        scene.troubles.track(EVERY_TENANT, "the owners' right to create namespaces", () => this.#reconcile(signal)),
    });
    scene.onTenantChange(() => this.queue.add("all"));
    this.queue.add("all");
  }

  async #reconcile(signal: AbortSignal): Promise<void> {
    const { scene } = this;
    await this.#registered;
    const owners = scene.tenantNames().flatMap((name) => {
      const tenant = scene.tenant(name);
      return tenant && !tenant.isTerminating ? (tenant.spec.source.owners ?? []) : [];
    });
    const binding = {
      apiVersion,
      kind: "ClusterRoleBinding",
      metadata: { name: NAMESPACE_CREATOR_ROLE },
      roleRef: { apiGroup: RBAC_GROUP, kind: "ClusterRole", name: NAMESPACE_CREATOR_ROLE },
      subjects: distinctSubjects(owners.map(subjectOf)),
    };
    const roles = [
      roleOver(NAMESPACE_OWNER_ROLE, ["get", "update", "patch", "delete"]),
      roleOver(NAMESPACE_CREATOR_ROLE, ["create"]),
    ];
    for (const wanted of [...roles, binding]) {
      const informer = this.#watch(wanted);
      await informer.settled();
      const stored = informer.get(wanted.metadata?.name ?? "");
      const contentOf = ({ rules = [], subjects = [] }: KubeObject): unknown => [rules, subjects];
      if (!stored || !jsonEqual(contentOf(stored), contentOf(wanted)))
        await scene.client.apply(wanted, { signal, force: true });
    }
  }

  /** By its name, which is all that RBAC need allow. */
  #watch(object: KubeObject): Informer {
    const { connection, host } = this.scene;
    const fieldSelector = `metadata.name=${object.metadata?.name ?? ""}`;
    const key = `${object.kind ?? ""} ${fieldSelector}`;
    let informer = this.#watches.get(key);
    if (!informer) {
      this.#watches.set(key, (informer = connection.informers.hold(kindOf(object), host.signal, { fieldSelector })));
      informer.subscribe(() => this.queue.add("all"));
    }
    return informer;
  }
}
