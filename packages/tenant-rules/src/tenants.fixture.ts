import { MemoryCluster } from "@pratique/core";
import { Engine, Rehearsal } from "@pratique/engine";
import { createRequest } from "../../core/src/requests.fixture.js";
import { tenantRules } from "./index.js";

export const LABEL = "pratique.dev/tenant";
export const ada = { username: "ada", groups: ["system:authenticated"] };
export const root = { username: "root", groups: ["system:masters"] };
export const stranger = { username: "sam", groups: ["system:authenticated"] };

export const tenant = (spec = {}, name = "shop", metadata = {}) => ({
  apiVersion: "pratique.dev/v1alpha1",
  kind: "Tenant",
  metadata: { name, ...metadata },
  spec: { owners: [{ kind: "User", name: "ada" }], ...spec },
});

export const namespace = (name, owner, labels = {}, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name, labels: { ...(owner !== undefined && { [LABEL]: owner }), ...labels }, ...metadata },
});

export const object = (apiVersion, kind, rest = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "web", namespace: "shop", ...metadata },
  ...rest,
});

export const container = (resources = {}, rest = {}) => ({ name: "web", image: "web:1", resources, ...rest });
export const podWith = (spec = {}, metadata = {}) =>
  object("v1", "Pod", { spec: { containers: [container()], ...spec } }, metadata);
export const service = (spec) => object("v1", "Service", { spec });

export const ingress = (host, paths = ["/"], metadata = {}, apiVersion = "networking.k8s.io/v1") =>
  object(
    apiVersion,
    "Ingress",
    { spec: { rules: [{ host, http: { paths: paths.map((path) => ({ path })) } }] } },
    metadata,
  );

/** A Tenant with one rule for each `enforce`. */
export const enforcing = (...bodies) => tenant({ rules: bodies.map((enforce) => ({ enforce })) });

/** Runs both phases offline. The namespace `shop` belongs to the Tenant `shop`, unless `objects` says otherwise. */
export async function admission(tenants, objects = [], options = {}) {
  const cluster = new MemoryCluster([namespace("shop", "shop"), ...objects]);
  const engine = new Engine({ cluster });
  // With this beside them, the request is frozen also for the validators that vouch that it need not be.
  const freezing = { name: "freezing", validators: [{ name: "freezing", match: {}, validate: () => [] }] };
  await engine.load([tenantRules({ tenants: [tenants].flat(), ...options }), freezing]);
  const rehearsal = new Rehearsal({ engine, cluster });
  async function judge(given, overrides = {}) {
    const operation = overrides.oldObject ? "UPDATE" : "CREATE";
    const outcome = await rehearsal.review(createRequest(given, { operation, userInfo: ada, ...overrides }));
    const said = (wanted) => outcome.findings.filter(({ action }) => action === wanted).map(({ message }) => message);
    return { ...outcome, denials: said("deny"), warnings: said("warn"), audits: said("audit") };
  }
  return { judge, cluster, engine };
}

export async function judged(tenants, given, overrides = {}, objects = []) {
  return (await admission(tenants, objects)).judge(given, overrides);
}
