import { eventually } from "../control-plane/index.js";
import { caller, NAMESPACES } from "./tenants.fixture.js";

/** Rules on Pods alone, of every sort. Some see what only a controller, the API server or a mutator adds. */
export const POD_RULES = {
  "policies/pods.ts": `import { a, Capability, sdk } from "pratique";
export const pods = new Capability({ name: "pods" });
pods.When(a.Pod).IsCreated().WithLabel("proxy").Alias("proxy").Mutate(({ Raw }) => {
  Raw.spec.containers.unshift({ name: "proxy", image: "proxy:latest" });
});
pods.When(a.Pod).IsCreated().Alias("no-latest").Validate((request) => {
  const floating = sdk.containers(request).find(({ image }) => image.endsWith(":latest"));
  return floating ? request.Deny("pin the image of " + floating.name) : request.Approve();
});
pods.When(a.Pod).IsCreated().Alias("no-claims").Validate(({ Raw, Approve, Deny }) =>
  Raw.spec.volumes?.some((volume) => volume.persistentVolumeClaim) ? Deny("claims are closed") : Approve());
pods.When(a.Pod).IsCreated().Alias("no-job-tokens").Validate(({ Raw, Request, Approve, Deny }) =>
  Request.userInfo.username.endsWith(":job-controller") && Raw.spec.volumes?.some(({ name }) => name.startsWith("kube-api-access-"))
    ? Deny("a Job gets no token") : Approve());
`,
  "policies/cel.yaml": `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: cel }
spec:
  matchConstraints: { resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }] }
  validations:
    - expression: "!object.spec.tolerations.exists(t, t.?key == optional.of('node.kubernetes.io/network-unavailable'))"
      message: wait for the network
    - expression: "object.spec.containers.all(c, c.?resources.?requests.?memory.hasValue()) || object.spec.?securityContext.?runAsNonRoot.orValue(false)"
      message: ask for memory, or run as non-root
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: cel }
spec: { policyName: cel, validationActions: [Deny] }
`,
};

export const CONTROLLERS = ["deployment", "replicaset", "replicationcontroller", "statefulset", "daemonset", "job"];

const KINDS = {
  ReplicationController: "v1",
  Job: "batch/v1",
  CronJob: "batch/v1",
};

export function workload(kind, namespace, name, { pod = {}, labels = {}, image = "web:1", ...spec } = {}) {
  const isJob = kind.endsWith("Job");
  const containers = [{ name: "web", image, resources: { limits: { memory: "64Mi" } } }];
  const template = {
    metadata: { labels: { app: name, ...labels } },
    spec: { containers, ...(isJob && { restartPolicy: "Never" }), ...pod },
  };
  const selector = kind === "ReplicationController" ? { app: name } : { matchLabels: { app: name } };
  const own = { template, ...(!isJob && { selector }), ...spec };
  return {
    apiVersion: KINDS[kind] ?? "apps/v1",
    kind,
    metadata: { name, namespace },
    spec: kind === "CronJob" ? { schedule: "* * * * *", jobTemplate: { spec: own } } : own,
  };
}

export function pathOf({ apiVersion, kind, metadata }) {
  const plural = kind.endsWith("ss") ? `${kind}es` : `${kind}s`;
  const home = metadata.namespace ? `/namespaces/${metadata.namespace}` : "";
  return `${apiVersion === "v1" ? "/api" : "/apis"}/${apiVersion}${home}/${plural.toLowerCase()}`;
}

/** Resolves once Pods can be created in it. */
export async function addNamespace(plane, name) {
  const admin = caller(plane);
  await admin.create(NAMESPACES, { metadata: { name } });
  await eventually("the default account", () => admin.get(`${NAMESPACES}/${name}/serviceaccounts/default`));
}

/** What the controller of a stored workload comes to: its first `pod`, or the `refusal` that it got. */
export function fateOf(plane, { kind, metadata: { name, namespace, uid } }) {
  const admin = caller(plane);
  const list = async (path) => (await admin.get(path)).items;
  const between = { Deployment: ["apps/v1", "ReplicaSet"], CronJob: ["batch/v1", "Job"] }[kind];
  async function probe() {
    const made = between && (await list(pathOf({ apiVersion: between[0], kind: between[1], metadata: { namespace } })));
    const owner = made ? made.find(({ metadata }) => metadata.ownerReferences?.[0].uid === uid)?.metadata.uid : uid;
    if (!owner) return undefined;
    const pods = await list(`${NAMESPACES}/${namespace}/pods`);
    const pod = pods.find(({ metadata }) => metadata.ownerReferences?.[0].uid === owner);
    const events = await list(`${NAMESPACES}/${namespace}/events?fieldSelector=reason=FailedCreate`);
    const refusal = events.find(({ involvedObject }) => involvedObject.uid === owner)?.message;
    return (pod ?? refusal) && { pod, refusal };
  }
  return eventually(`a Pod of the ${kind} ${name}`, probe, 90_000);
}
