import { MemoryCluster, requestFor, kindOf } from "@pratique/core";
import { Engine } from "../../../engine/src/engine.js";
import { compile } from "../policies.fixture.js";

export { document, lint } from "../policies.fixture.js";

export const rule = (resource, operations = ["CREATE"], more = {}) => ({
  resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations, resources: [resource] }],
  ...more,
});

export const object = (kind, name, namespace, more = {}, metadata = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name, ...(namespace && { namespace }), uid: `${name}-uid`, ...metadata },
  ...more,
});

export function creation(created, oldObject = null) {
  const resource = new MemoryCluster().resourceOf(kindOf(created));
  return requestFor({ uid: "request", resource, object: created, oldObject });
}

export async function engineOf(policies, stored = [], options = {}) {
  const engine = new Engine({ cluster: new MemoryCluster(stored), ...options });
  await engine.load((await compile(policies)).plugins);
  return engine;
}

/** What the policies would write once the object has been created. */
export async function effectsOf(policies, created, stored = []) {
  return (await engineOf(policies, stored)).preview(creation(created));
}

/** Such as `get,create configmaps in shop`, without those on Pratique's own objects. */
export async function rightsOf(policy) {
  const needs = (await compile([policy])).plugins.flatMap((plugin) => plugin.needs);
  return needs
    .filter(({ inOwnNamespace, verbs }) => verbs && !inOwnNamespace)
    .map(({ verbs, resource, kind, subresource, resourceNames, namespaces }) =>
      [
        verbs,
        [resource ?? kind.kind, subresource].filter(Boolean).join("/"),
        resourceNames,
        namespaces && `in ${namespaces}`,
      ]
        .filter(Boolean)
        .join(" "),
    );
}
