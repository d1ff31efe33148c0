import { tenantRules } from "@pratique/tenant-rules";
import { workloadNeedsOf } from "../../packages/offline/src/workloads.js";
import { permissionsFor } from "../../packages/registration/src/install/rbac.js";
import { eventually } from "../control-plane/index.js";

export const LABEL = "pratique.dev/tenant";
export const TENANTS = "/apis/pratique.dev/v1alpha1/tenants";
export const LEDGERS = "/apis/pratique.dev/v1alpha1/namespaces/pratique-system/tenantledgers";
export const NAMESPACES = "/api/v1/namespaces";
export const RBAC = "/apis/rbac.authorization.k8s.io/v1";

export const user = (name) => ({ kind: "User", name, apiGroup: "rbac.authorization.k8s.io" });
export const tenant = (name, spec = {}) => ({
  apiVersion: "pratique.dev/v1alpha1",
  kind: "Tenant",
  metadata: { name },
  spec,
});
export const pod = (name, image = "web:1") => ({ metadata: { name }, spec: { containers: [{ name: "web", image }] } });
export const podsIn = (namespace) => `${NAMESPACES}/${namespace}/pods`;
export const ingressesIn = (namespace) => `/apis/networking.k8s.io/v1/namespaces/${namespace}/ingresses`;

export function ingress(name, host) {
  const paths = [{ path: "/", pathType: "Prefix", backend: { service: { name: "web", port: { number: 80 } } } }];
  return { metadata: { name }, spec: { rules: [{ host, http: { paths } }] } };
}

/** Calls to the API server, as its administrator or as someone impersonated. */
export function caller(plane, as) {
  const headers = as ? { "impersonate-user": as } : {};
  const send = (method, path, body, more) => plane.request(method, path, body, { ...headers, ...more });
  const must = async (call) => {
    const { status, body } = await call;
    if (status >= 300) throw new Error(`${status}: ${body.message}`);
    return body;
  };
  const patch = (path, body) => send("PATCH", path, body, { "content-type": "application/merge-patch+json" });
  return {
    send,
    patch,
    post: (path, body) => send("POST", path, body),
    get: (path) => must(send("GET", path)),
    create: (path, body) => must(send("POST", path, body)),
    change: (path, body) => must(patch(path, body)),
    remove: (path) => must(send("DELETE", path)),
    isGone: async (path) => (await send("GET", path)).status === 404,
  };
}

/** Gives a user a new role, in one namespace or in all. */
export async function grant(admin, name, rules, namespace) {
  const [kind, home] = namespace ? ["Role", `${RBAC}/namespaces/${namespace}`] : ["ClusterRole", RBAC];
  const { metadata } = await admin.create(`${home}/${kind.toLowerCase()}s`, {
    metadata: { generateName: `${name}-` },
    rules,
  });
  const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind, name: metadata.name };
  await admin.create(`${home}/${kind.toLowerCase()}bindings`, {
    metadata: { name: metadata.name },
    roleRef,
    subjects: [user(name)],
  });
}

/** Installs the CRDs and gives a user just the rights that the plugin's needs call for, as the manifests would. */
export async function installFor(admin, name, options) {
  const plugin = tenantRules(options);
  const needs = [...plugin.needs, ...workloadNeedsOf([plugin])];
  const { cluster, ownNamespace } = permissionsFor("pratique", needs);
  await admin.create(NAMESPACES, { metadata: { name: "pratique-system" } });
  for (const { definition } of needs) {
    if (definition) await admin.create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
  }
  await grant(admin, name, cluster);
  await grant(admin, name, ownNamespace, "pratique-system");
  await eventually("the Tenant CRD", () => admin.get(TENANTS));
}
