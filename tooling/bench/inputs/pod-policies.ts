const eachContainer = (test: string): string => `variables.containers.all(c, ${test})`;
const eachVolume = (test: string): string => `object.spec.?volumes.orValue([]).all(v, ${test})`;

/** The built-in review breaks `probes` and `escalation`. */
const RULES = {
  "host-network": "!object.spec.?hostNetwork.orValue(false)",
  "host-processes": "!object.spec.?hostPID.orValue(false) && !object.spec.?hostIPC.orValue(false)",
  "host-paths": eachVolume("!has(v.hostPath)"),
  "host-ports": eachContainer("!has(c.ports) || c.ports.all(p, !has(p.hostPort))"),
  privileged: eachContainer("!c.?securityContext.?privileged.orValue(false)"),
  escalation: eachContainer("c.?securityContext.?allowPrivilegeEscalation.orValue(true) == false"),
  "read-only-root": eachContainer("c.?securityContext.?readOnlyRootFilesystem.orValue(false) == true"),
  "dropped-capabilities": eachContainer("'ALL' in c.?securityContext.?capabilities.?drop.orValue([])"),
  "added-capabilities": eachContainer(
    "sets.contains(['NET_BIND_SERVICE'], c.?securityContext.?capabilities.?add.orValue([]))",
  ),
  "non-root": "object.spec.?securityContext.?runAsUser.orValue(0) >= 1000",
  registry: eachContainer("['registry.example.com/', 'mirror.example.com/'].exists(r, c.image.startsWith(r))"),
  "image-version": eachContainer("c.image.matches(':[0-9]+([.][0-9]+)*$')"),
  "memory-limit": eachContainer("quantity(c.resources.limits.memory).compareTo(quantity('4Gi')) <= 0"),
  "cpu-request": eachContainer("!quantity(c.resources.requests.cpu).isGreaterThan(quantity(c.resources.limits.cpu))"),
  probes: eachContainer("has(c.livenessProbe) && has(c.readinessProbe)"),
  "plain-secrets": eachContainer(
    "c.?env.orValue([]).all(e, !has(e.value) || !['password', 'token', 'secret'].exists(w, e.name.lowerAscii().contains(w)))",
  ),
  "known-mounts": eachContainer("c.?volumeMounts.orValue([]).all(m, object.spec.volumes.exists(v, v.name == m.name))"),
  "scratch-size": eachVolume("!has(v.emptyDir) || has(v.emptyDir.sizeLimit)"),
  labels: "['app', 'team'].all(key, key in object.metadata.labels)",
  account: "object.spec.serviceAccountName != 'default' || 'system:masters' in request.userInfo.groups",
};

const apiVersion = "admissionregistration.k8s.io/v1";

/** Twenty ValidatingAdmissionPolicies on Pods, each with a binding that warns. */
export const POD_POLICIES = Object.entries(RULES).flatMap(([name, expression]) => [
  {
    apiVersion,
    kind: "ValidatingAdmissionPolicy",
    metadata: { name },
    spec: {
      matchConstraints: {
        resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
      },
      variables: [
        { name: "containers", expression: "object.spec.containers + object.spec.?initContainers.orValue([])" },
      ],
      validations: [{ expression, messageExpression: `object.metadata.name + ' breaks the rule ${name}'` }],
    },
  },
  {
    apiVersion,
    kind: "ValidatingAdmissionPolicyBinding",
    metadata: { name },
    spec: { policyName: name, validationActions: ["Warn"] },
  },
]);
