import * as a from "./manifests.fixture.js";

const C = "spec.containers[0]";
const env = (valueFrom: object) => a.container({ env: [{ name: "A", valueFrom }] });
const volume = (source: object) => a.pod({ volumes: [{ name: "v", ...source }] });
const items = (...paths: string[]) =>
  volume({ configMap: { name: "c", items: paths.map((path) => ({ key: "k", path })) } });
const mount = (fields: object) =>
  a.container({ volumeMounts: [{ name: "v", mountPath: "/v", ...fields }] }, { volumes: [{ name: "v" }] });
const annotated = (annotations: object) => a.pod({}, { annotations });
const rules = (fields: object) =>
  a.webhook({
    rules: [{ operations: ["CREATE"], apiGroups: ["a.b"], apiVersions: ["v1"], resources: ["doors"], ...fields }],
  });
const block = (ipBlock: object) => a.networkPolicy({ egress: [{ to: [{ ipBlock }] }] });
const ports = (...list: object[]) => a.container({ ports: list.map((port) => ({ containerPort: 80, ...port })) });
const nfs = { nfs: { server: "files", path: "/a" } };
const rule = { verbs: ["get"], apiGroups: [""], resources: ["pods"] };

/** A name, a manifest, and the path of its one error; `~` marks a warning instead, and `""` no problem. */
export const CREATES = [
  ["a name of 254 characters", a.configMap({}, { name: "a".repeat(254) }), "metadata.name"],
  ["a Role's name with a colon", a.role({ rules: [rule] }, { name: "Shop:reader" }), ""],
  ["a Role's name with a slash", a.role({ rules: [rule] }, { name: "a/b" }), "metadata.name"],
  ["a Namespace's name with a dot", a.namespace({}, { name: "a.b" }), "metadata.name"],
  ["a StatefulSet's name with a dot", a.statefulSet({}, { name: "a.b" }), "metadata.name"],
  ["a Deployment's name with a dot", a.deployment({}, { name: "a.b" }), "~metadata.name"],
  ["a CronJob's name with a dot", a.cronJob({}, { name: "a.b" }), "~metadata.name"],
  ["a Service's name that starts with a digit", a.service({}, { name: "1a" }), "metadata.name"],
  ["a long generateName", a.job({}, { name: undefined, generateName: `${"a".repeat(70)}-` }), ""],
  ["too many bytes of annotations", annotated({ a: "é".repeat(131_072) }), "metadata.annotations"],
  ["too many bytes in a ConfigMap", a.configMap({ data: { a: "a".repeat(2 ** 20 + 1) } }), "[]"],
  ["too many bytes in a Secret", a.secret({ stringData: { a: "a".repeat(2 ** 20 + 1) } }), "data"],
  [
    "an empty SSH key",
    a.secret({ type: "kubernetes.io/ssh-auth", stringData: { "ssh-privatekey": "" } }),
    "data[ssh-privatekey]",
  ],
  [
    "a TLS Secret without PEM",
    a.secret({ type: "kubernetes.io/tls", stringData: { "tls.crt": "", "tls.key": "" } }),
    "~data",
  ],
  ["no containers", a.pod({ containers: [] }), "spec.containers"],
  [
    "an ephemeral container",
    a.pod({ ephemeralContainers: [{ name: "debug", image: "a" }] }),
    "spec.ephemeralContainers",
  ],
  ["a restartPolicy that the server drops", a.container({ restartPolicy: "Never" }), ""],
  ["an image volume, which the server drops", volume({ image: { reference: "a" } }), ""],
  [
    "all labels in a variable",
    env({ fieldRef: { fieldPath: "metadata.labels" } }),
    `${C}.env[0].valueFrom.fieldRef.fieldPath`,
  ],
  [
    "a divisor of bytes for CPU",
    env({ resourceFieldRef: { resource: "limits.cpu", divisor: "1Mi" } }),
    `${C}.env[0].valueFrom.resourceFieldRef.divisor`,
  ],
  [
    "a variable that extends itself",
    a.container({
      env: [
        { name: "A", value: "a" },
        { name: "A", value: "$(A):b" },
      ],
    }),
    "",
  ],
  ["one port on two host ports", ports({ hostPort: 81 }, { hostPort: 82 }), ""],
  ["one port with and without a host port", ports({ hostPort: 81 }, {}), `~${C}.ports[1]`],
  [
    "a host port on one and on all addresses",
    ports({ hostPort: 81, hostIP: "192.0.2.1" }, { hostPort: 81 }),
    `~${C}.ports[1]`,
  ],
  ["huge pages alone", a.container({ resources: { limits: { "hugepages-2Mi": "2Mi" } } }), `${C}.resources`],
  [
    "a device's request below its limit",
    a.container({ resources: { requests: { "a.b/c": 1 }, limits: { "a.b/c": 2 } } }),
    `${C}.resources.requests`,
  ],
  [
    "a Pod's request below its containers'",
    a.container({ resources: { requests: { cpu: 2 } } }, { resources: { requests: { cpu: 1 } } }),
    "spec.resources.requests[cpu]",
  ],
  [
    "a container's limit above the Pod's",
    a.container({ resources: { requests: { cpu: 1 }, limits: { cpu: 3 } } }, { resources: { limits: { cpu: 2 } } }),
    "spec.resources.containers[0][cpu].limits",
  ],
  [
    "a liveness probe that must pass twice",
    a.container({ livenessProbe: { grpc: { port: 1 }, successThreshold: 2 } }),
    `${C}.livenessProbe.successThreshold`,
  ],
  ["a sleep of no time", a.container({ lifecycle: { preStop: { sleep: { seconds: 0 } } } }), ""],
  ["an absolute subPath", mount({ subPath: "/a" }), `${C}.volumeMounts.subPath`],
  ["propagation without privilege", mount({ mountPropagation: "Bidirectional" }), `${C}.volumeMounts.mountPropagation`],
  ["a file outside its volume", items("a/../b"), "spec.volumes[0].configMap.items[0].path"],
  ["a file in place of a folder", items("a", "a/b"), "~spec.volumes[0]"],
  [
    "a short-lived token",
    a.pod({
      serviceAccountName: "web",
      volumes: [{ name: "v", projected: { sources: [{ serviceAccountToken: { path: "t", expirationSeconds: 60 } }] } }],
    }),
    "spec.volumes[0].projected.sources[0].serviceAccountToken.expirationSeconds",
  ],
  [
    "a network sysctl on the host's network",
    a.pod({ hostNetwork: true, securityContext: { sysctls: [{ name: "net.core.somaxconn", value: "1" }] } }),
    "spec.securityContext.sysctls[0].name",
  ],
  [
    "a user id on Windows",
    a.container({ securityContext: { runAsUser: 1 } }, { os: { name: "windows" } }),
    `${C}.securityContext.runAsUser`,
  ],
  ["a search domain with an underscore", a.pod({ dnsConfig: { searches: ["_tcp.example.com.", "."] } }), ""],
  [
    "four nameservers",
    a.pod({ dnsConfig: { nameservers: [1, 2, 3, 4].map((n) => `192.0.2.${n}`) } }),
    "spec.dnsConfig.nameservers",
  ],
  ["an address with a leading zero", a.pod({ hostAliases: [{ ip: "192.0.02.1" }] }), "~spec.hostAliases[0].ip"],
  [
    "AppArmor by annotation",
    annotated({ "container.apparmor.security.beta.kubernetes.io/app": "runtime/default" }),
    "~metadata.annotations[container.apparmor.security.beta.kubernetes.io/app]",
  ],
  [
    "AppArmor by annotation in a template",
    a.deployment({
      template: {
        ...a.template(),
        metadata: {
          labels: { app: "web" },
          annotations: { "container.apparmor.security.beta.kubernetes.io/app": "unconfined" },
        },
      },
    }),
    "~spec.template.annotations[container.apparmor.security.beta.kubernetes.io/app]",
  ],
  [
    "a deadline in a Deployment",
    a.deployment({ template: a.template({ activeDeadlineSeconds: 5 }) }),
    "spec.template.spec.activeDeadlineSeconds",
  ],
  ["readiness beyond the progress deadline", a.deployment({ minReadySeconds: 600 }), "spec.progressDeadlineSeconds"],
  [
    "a DaemonSet that could not roll",
    a.daemonSet({ updateStrategy: { rollingUpdate: { maxUnavailable: "0%" } } }),
    "spec.updateStrategy.rollingUpdate.maxUnavailable",
  ],
  [
    "a claim template without a size",
    a.statefulSet({ volumeClaimTemplates: [{ metadata: { name: "v" }, spec: { accessModes: ["ReadWriteOnce"] } }] }),
    "spec.volumeClaimTemplates[0].spec.resources[storage]",
  ],
  [
    "a Job's own job-name label",
    a.job({ template: a.template({ restartPolicy: "Never" }, { "job-name": "other" }) }),
    "spec.template.metadata.labels[job-name]",
  ],
  [
    "an Indexed Job's long hostnames",
    a.job({ completionMode: "Indexed", completions: 11 }, { name: "a".repeat(61) }),
    "metadata.name",
  ],
  [
    "success at an index that the Job lacks",
    a.job({ completionMode: "Indexed", completions: 3, successPolicy: { rules: [{ succeededIndexes: "1-3" }] } }),
    "spec.successPolicy.rules[0].succeededIndexes",
  ],
  ...["@every 1h30m", "5/15 0-6/2 1,15 JAN-mar ?"].map((schedule) => [schedule, a.cronJob({ schedule }), ""]),
  ...["@every 1d", "*/0 * * * *", "0 6-2 * * *", "0 0 0 * *"].map((schedule) => [
    schedule,
    a.cronJob({ schedule }),
    "spec.schedule",
  ]),
  ...["UTC", "Asia/Kolkata", "CET", "Etc/GMT+1", "America/Port-au-Prince", "America/Argentina/Buenos_Aires"].map(
    (timeZone) => [timeZone, a.cronJob({ timeZone }), ""],
  ),
  ...["Local", "PST", "europe/paris", "+01:00", "Europe/Atlantis", ""].map((timeZone) => [
    `the zone "${timeZone}"`,
    a.cronJob({ timeZone }),
    "spec.timeZone",
  ]),
  ["a loopback external address", a.service({ externalIPs: ["127.0.0.1"] }), "spec.externalIPs[0]"],
  [
    "source ranges without a load balancer",
    a.service({ loadBalancerSourceRanges: ["10.0.0.0/8"] }),
    "spec.LoadBalancerSourceRanges",
  ],
  [
    "a source range without a length",
    a.service({ type: "LoadBalancer", loadBalancerSourceRanges: ["10.0.0.1"] }),
    "spec.LoadBalancerSourceRanges[0]",
  ],
  [
    "affinity in a headless Service",
    a.service({ clusterIP: "None", sessionAffinity: "ClientIP" }),
    "~spec.sessionAffinity",
  ],
  ["a headless NodePort", a.service({ clusterIP: "None", type: "NodePort" }), "spec.clusterIPs[0]"],
  ["a relative path", a.ingress({ path: "api" }), "spec.rules[0].http.paths[0].path"],
  ["a path with a backstep", a.ingress({ path: "/a/.." }), "spec.rules[0].http.paths[0].path"],
  [
    "a TLS Secret's name in capitals",
    a.ingress({ path: "/" }, { tls: [{ secretName: "TLS" }] }),
    "spec.tls[0].secretName",
  ],
  [
    "an exception as large as its block",
    block({ cidr: "10.0.0.0/8", except: ["10.0.0.0/8"] }),
    "spec.egress[0].to[0].ipBlock.except[0]",
  ],
  [
    "a range of ports that runs backwards",
    a.networkPolicy({ egress: [{ ports: [{ port: 9, endPort: 8 }] }] }),
    "spec.egress[0].ports[0].endPort",
  ],
  ["a claim of no size", a.claim({ resources: { requests: { storage: 0 } } }), "spec.resources[storage]"],
  [
    "a claim in millibytes",
    a.claim({ resources: { requests: { storage: "500m" } } }),
    "~spec.resources.requests[storage]",
  ],
  ["a local volume on no node", a.volume({ local: { path: "/a" } }), "spec.nodeAffinity"],
  [
    "a volume that is recycled",
    a.volume({ ...nfs, persistentVolumeReclaimPolicy: "Recycle" }),
    "~spec.persistentVolumeReclaimPolicy",
  ],
  ["a class that recycles", a.storageClass({ reclaimPolicy: "Recycle" }), "reclaimPolicy"],
  [
    "a target without its group",
    a.autoscaler({ scaleTargetRef: { kind: "Deployment", name: "web" } }),
    "spec.scaleTargetRef.apiVersion",
  ],
  ["a negative budget", a.budget({ maxUnavailable: -1 }), "spec.maxUnavailable"],
  ["a quota of a misspelt resource", a.quota({ hard: { "request.cpu": 1 } }), "spec.hard[request.cpu]"],
  ["CPU in a quota for best effort", a.quota({ hard: { cpu: 1 }, scopes: ["BestEffort"] }), "spec.scopes"],
  [
    "a default request above the default limit",
    a.limitRange({ type: "Container", default: { cpu: 1 }, defaultRequest: { cpu: 2 } }),
    "spec.limits[0].defaultRequest[cpu]",
  ],
  ["a class named like Kubernetes' own", a.priorityClass({ value: 1 }, { name: "system-web" }), "metadata.name"],
  ["a webhook over HTTP", a.webhook({ clientConfig: { url: "http://127.0.0.1:1" } }), "webhooks[0].clientConfig.url"],
  ["a webhook's short name", a.webhook({ name: "example.com" }), "webhooks[0].name"],
  [
    "a condition that does not compile",
    a.webhook({ matchConditions: [{ name: "a", expression: "objet.a == 1" }] }),
    "webhooks[0].matchConditions[0].expression",
  ],
  [
    "a condition that asks the authorizer",
    a.webhook({
      matchConditions: [
        { name: "a", expression: "!authorizer.requestResource.check('skip').allowed() && !request.dryRun" },
      ],
    }),
    "",
  ],
  ["a webhook that waits too long", a.webhook({ timeoutSeconds: 31 }), "webhooks[0].timeoutSeconds"],
  ["a wildcard beside an operation", rules({ operations: ["*", "CREATE"] }), "webhooks[0].rules[0].operations"],
];

const gated = (nodeSelector: object) => a.pod({ schedulingGates: [{ name: "a" }], nodeSelector });
const placed = (suspend: boolean, pool: string) =>
  a.job({ suspend, template: a.template({ restartPolicy: "Never", nodeSelector: { pool } }) });
const indexed = (completions: number, parallelism: number) =>
  a.job({ completionMode: "Indexed", completions, parallelism });
const sized = (storage: string) => a.claim({ resources: { requests: { storage } } });
const bound = (storage: string) => ({ ...sized(storage), status: { phase: "Bound", capacity: { storage } } });
const frozen = (mode: string) => a.configMap({ immutable: true, data: { mode } });

/** A name, the stored object, the new one, and the problem, as above. */
export const UPDATES = [
  [
    "a Deployment's selector",
    a.deployment(),
    a.deployment({ selector: { matchExpressions: [{ key: "app", operator: "Exists" }] } }),
    "spec.selector",
  ],
  [
    "a label, beside an old cause for a warning",
    a.deployment({}, { name: "a.b" }),
    a.deployment({}, { name: "a.b", labels: { a: "b" } }),
    "",
  ],
  ["a StatefulSet's serviceName", a.statefulSet(), a.statefulSet({ serviceName: "db" }), "spec"],
  ["a StatefulSet's history", a.statefulSet(), a.statefulSet({ revisionHistoryLimit: 2 }), ""],
  ["a Pod's resources", a.pod(), a.container({ resources: { requests: { cpu: 1 } } }), "spec"],
  [
    "a Pod's later deadline",
    a.pod({ activeDeadlineSeconds: 5 }),
    a.pod({ activeDeadlineSeconds: 6 }),
    "spec.activeDeadlineSeconds",
  ],
  ["a gated Pod's narrower selector", gated({ a: "1" }), gated({ a: "1", b: "2" }), ""],
  ["a gated Pod's other selector", gated({ a: "1" }), gated({ a: "2" }), "spec.nodeSelector"],
  ["a suspended Job's nodes", placed(true, "a"), placed(true, "b"), ""],
  ["a running Job's nodes", placed(false, "a"), placed(false, "b"), "spec.template"],
  ["an Indexed Job's size", indexed(2, 2), indexed(3, 3), ""],
  ["an Indexed Job's completions alone", indexed(2, 2), indexed(3, 2), "spec.completions"],
  [
    "a schedule that had a zone already",
    a.cronJob({ schedule: "TZ=UTC 0 3 * * *" }),
    a.cronJob({ schedule: "TZ=UTC 0 4 * * *" }),
    "~spec.schedule",
  ],
  [
    "a Service's address",
    a.service({ clusterIP: "10.0.0.5" }),
    a.service({ clusterIP: "10.0.0.6" }),
    "spec.clusterIPs[0]",
  ],
  [
    "a Service's type, with the allocated port",
    a.service({ type: "NodePort", ports: [{ port: 80, nodePort: 30_080 }] }),
    a.service({ ports: [{ port: 80, nodePort: 30_080 }] }),
    "",
  ],
  ["a bound claim's growth", bound("2Gi"), sized("3Gi"), ""],
  ["a bound claim's shrinking", bound("2Gi"), sized("1Gi"), "spec.resources.requests.storage"],
  ["a pending claim's growth", sized("2Gi"), sized("3Gi"), "spec"],
  ["a volume's source", a.volume(nfs), a.volume({ hostPath: { path: "/a" } }), "spec.persistentvolumesource"],
  ["a class's parameters", a.storageClass(), a.storageClass({ parameters: { a: "b" } }), "parameters"],
  ["an immutable ConfigMap's data", frozen("a"), frozen("b"), "data"],
  ["a quota's scopes", a.quota(), a.quota({ scopes: ["BestEffort"] }), "spec.scopes"],
  [
    "a wrong value that is stored already",
    a.webhook({ sideEffects: "Unknown" }),
    a.webhook({ sideEffects: "Unknown", timeoutSeconds: 5 }),
    "",
  ],
  ["a wrong value that is new", a.webhook({}), a.webhook({ sideEffects: "Unknown" }), "webhooks[0].sideEffects"],
  [
    "a finalizer during deletion",
    a.configMap({}, { deletionTimestamp: "2025-01-01T00:00:00Z" }),
    a.configMap({}, { finalizers: ["a.b/c"] }),
    "metadata.finalizers",
  ],
];
