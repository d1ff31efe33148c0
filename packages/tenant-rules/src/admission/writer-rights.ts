import type { AccessAttributes, ClusterView, k8s, Problem, UserInfo } from "@pratique/core";
import type { NamespaceObject } from "../namespace-objects.js";
import { type GroupResource, resourceName, WRITE_VERBS } from "../object-resources.js";
import { RBAC_GROUP } from "../roles.js";

type ResourceAttributes = NonNullable<AccessAttributes["resourceAttributes"]>;

export const errorAt = (path: string, message: string): Problem => ({ severity: "error", path, message });

/** The controllers act on behalf of whoever writes a Tenant or a TenantOwner, which must be no way around RBAC. */
export class WriterRights {
  readonly #asked = new Set<string>();

  constructor(
    private readonly user: UserInfo,
    private readonly cluster: ClusterView,
    private readonly bindableRoles: readonly string[],
  ) {}

  /** `roles` has the field that calls for each. */
  async toGrant(roles: ReadonlyMap<string, string>): Promise<Problem[]> {
    const { bindableRoles } = this;
    const problems = [...roles].map(async ([name, path]) => {
      if (!bindableRoles.includes(name))
        return [errorAt(path, `Pratique may not bind the ClusterRole "${name}"; allowed: ${bindableRoles.join(", ")}`)];
      const right = { verb: "bind", group: RBAC_GROUP, resource: "clusterroles", name };
      return this.#require(right, path, `bind the ClusterRole "${name}", so may not grant it`);
    });
    return (await Promise.all(problems)).flat();
  }

  async toKeep({ path, template, source }: NamespaceObject, { group, resource }: GroupResource): Promise<Problem[]> {
    const named = resourceName({ group, resource });
    const rights = WRITE_VERBS.map((verb): [ResourceAttributes, string] => [
      { verb, group, resource },
      `${verb} ${named} in every namespace, so may not have Pratique do it`,
    ]);
    if (source) {
      const { kind, namespace, name } = source;
      const what = `get the ${kind} ${namespace}/${name}, so may not have it copied`;
      rights.push([{ verb: "get", group, resource, namespace, name }, what]);
    }
    if (group === RBAC_GROUP && resource === "roles")
      rights.push([{ verb: "escalate", group, resource }, "escalate roles, so may not have Pratique write one"]);
    if (group === RBAC_GROUP && resource === "rolebindings") {
      const { kind, name } = (template?.roleRef ?? {}) as Partial<k8s.RoleRef>;
      // A template could stand for any role.
      const role = typeof name === "string" && !name.includes("{{") ? name : undefined;
      if (kind === "ClusterRole" && role !== undefined) {
        const problems = await this.toGrant(new Map([[role, `${path}.roleRef.name`]]));
        if (problems.length > 0) return problems;
      }
      for (const of of kind === "Role" ? ["roles"] : kind === "ClusterRole" ? ["clusterroles"] : ["*"])
        rights.push([{ verb: "bind", group, resource: of, name: role }, "bind its role, so may not grant it"]);
    }
    const problems = await Promise.all(rights.map(([right, what]) => this.#require(right, path, what)));
    return problems.flat().slice(0, 1);
  }

  /** A right is asked for, and its lack reported, once. */
  async #require(resourceAttributes: ResourceAttributes, path: string, what: string): Promise<Problem[]> {
    const key = JSON.stringify(resourceAttributes);
    if (this.#asked.has(key)) return [];
    this.#asked.add(key);
    const { allowed, error } = await this.cluster.authorize({ user: this.user, resourceAttributes });
    const cause = error === undefined ? "" : ` (${error})`;
    return allowed ? [] : [errorAt(path, `"${this.user.username ?? ""}" may not ${what}${cause}`)];
  }
}
