import { type ApiResource, builtInResources, type KubeClient, toGroupVersionKind } from "@pratique/core";

const isStable = ({ version }: ApiResource): boolean => /^v\d+$/.test(version);

/** Finds kinds by the names that Tenants give them. What it has not found, it asks the cluster about each time. */
export class Discovery {
  readonly #groups = new Map<string, readonly ApiResource[]>();

  constructor(private readonly client: Pick<KubeClient, "resourcesIn">) {}

  /** By a quota's name for it: `pods`, or `deployments.apps`. */
  resourceNamed(qualified: string): Promise<ApiResource | undefined> {
    const [resource, ...group] = qualified.split(".");
    return this.#find(group.join("."), (one) => one.resource === resource);
  }

  /** A kind in each of the groups that has it. They are written `v1`, `group` or `group/version`. */
  async kindsIn(groups: readonly string[], kind: string): Promise<ApiResource[]> {
    const found = await Promise.all(
      groups.map((written) => {
        const hasVersion = written === "v1" || written.includes("/");
        const { group, version } = hasVersion ? toGroupVersionKind(written, kind) : { group: written, version: "" };
        return this.#find(group, (one) => one.kind === kind && (!hasVersion || one.version === version));
      }),
    );
    return found.filter((resource) => resource !== undefined);
  }

  async #find(group: string, isWanted: (resource: ApiResource) => boolean): Promise<ApiResource | undefined> {
    const known = this.#groups.get(group) ?? builtInResources.filter((one) => one.group === group && isStable(one));
    if (known.some(isWanted)) return known.find(isWanted);
    const served = await this.client.resourcesIn(group);
    if (served.length > 0) this.#groups.set(group, served);
    return served.find(isWanted);
  }
}
