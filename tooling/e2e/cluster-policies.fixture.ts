import { expect } from "vitest";
import { eventually } from "../control-plane/index.js";

export const rule = (resource, operations = ["CREATE"], group = "") => ({
  resourceRules: [{ apiGroups: [group], apiVersions: ["v1"], operations, resources: [resource] }],
});

/** Only the objects with the label `test=NAME`, so that tests can run side by side. */
export const labelled = (name, constraints) => ({ ...constraints, objectSelector: { matchLabels: { test: name } } });

export const policy = (kind, name, spec, namespace) => ({
  apiVersion: "policies.kyverno.io/v1",
  kind,
  metadata: { name, namespace },
  spec,
});

export const object = (kind, name, namespace, test, more = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name, namespace, labels: test && { test } },
  ...more,
});

export const on = { enabled: true };

/** Reads and writes objects by their own kind, namespace and name. */
export class Objects {
  constructor(private plane) {}

  path({ apiVersion, kind, metadata: { namespace } }) {
    const plural = `${kind.toLowerCase().replace(/y$/, "ie")}s`;
    return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ""}/${plural}`;
  }

  #at = (one) => `${this.path(one)}/${one.metadata.name}`;
  post = (one, query = "", headers = undefined) => this.plane.request("POST", this.path(one) + query, one, headers);

  async create(...all) {
    let created;
    for (const one of all) {
      const { status, body } = await this.post(one);
      expect(status, JSON.stringify(body)).toBe(201);
      created = body;
    }
    return created;
  }

  async get(one) {
    const { status, body } = await this.plane.request("GET", this.#at(one));
    return status === 200 ? body : undefined;
  }

  async patch(one, patch, subresource = "") {
    const headers = { "content-type": "application/merge-patch+json" };
    const { status, body } = await this.plane.request("PATCH", this.#at(one) + subresource, patch, headers);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  }

  async delete(one) {
    const { status, body } = await this.plane.request("DELETE", this.#at(one));
    expect(status, JSON.stringify(body)).toBe(200);
  }

  /** The object, once it exists and passes the test. */
  until(one, test = () => true) {
    return eventually(`${this.#at(one)} to pass ${test}`, async () => {
      const found = await this.get(one);
      if (!found || !test(found)) throw new Error(JSON.stringify(found ?? "it does not exist"));
      return found;
    });
  }

  gone = (one) => eventually(`${this.#at(one)} to go`, async () => !(await this.get(one)));

  /** A policy's status, once it gives this reason. */
  async status(one, reason) {
    const { status } = await this.until(one, (found) =>
      found.status?.conditionStatus.conditions.some((it) => it.reason === reason),
    );
    return status.conditionStatus;
  }

  /** Creates a policy, and waits until it is ready. */
  async apply(one) {
    await this.create(one);
    await this.status(one, "Applied");
    return one;
  }
}
