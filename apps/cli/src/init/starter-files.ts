/** The project that `pratique init` writes, by path. */
export const STARTER_FILES: Record<string, string> = {
  "README.md": `# Admission policies

| Folder       | Holds                                                  |
| ------------ | ------------------------------------------------------ |
| \`policies/\`  | A TypeScript capability, a CEL policy and a Tenant     |
| \`manifests/\` | What you would apply to a cluster                      |
| \`tests/\`     | Requests, each with the verdict that it should get     |
| \`.pratique/\` | Type declarations for editors, found by tsconfig.json |

\`\`\`sh
pratique test --watch                                    # run the tests at each change
pratique check manifests --policies policies --explain   # see what each policy does
pratique scan --kubeconfig FILE --policies policies      # see what they would refuse in a cluster
\`\`\`
`,

  "policies/pods.ts": `import { a, Capability, sdk } from "pratique";

export const pods = new Capability({ name: "pods" });
const { When } = pods;

When(a.Pod)
  .IsCreated()
  .Alias("run-as-non-root")
  .Mutate(({ Raw: { spec } }) => {
    if (spec) spec.securityContext = { runAsNonRoot: true, ...spec.securityContext };
  });

When(a.Pod)
  .IsCreatedOrUpdated()
  .Alias("no-latest")
  .Validate((request) => {
    const floating = sdk.containers(request).find(({ image }) => image?.endsWith(":latest"));
    return floating ? request.Deny(\`pin the image of \${floating.name} to a version\`) : request.Approve();
  });
`,

  "policies/replicas.yaml": `# Kubernetes' own kind of policy: kubectl can apply this file as it is.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: replica-limit
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments]
        operations: [CREATE, UPDATE]
  validations:
    - expression: object.spec.replicas <= 10
      message: at most 10 replicas are allowed
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: replica-limit
spec:
  policyName: replica-limit
  validationActions: [Deny]
`,

  "policies/tenant.yaml": `# Rules for every namespace that has the label pratique.dev/tenant: shop.
apiVersion: pratique.dev/v1alpha1
kind: Tenant
metadata:
  name: shop
spec:
  owners:
    - kind: Group
      name: shop-leads
  rules:
    - enforce:
        action: allow
        workloads:
          registries:
            - exp: '^registry\\.example\\.com/shop/'
`,

  "manifests/namespace.yaml": `apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pratique.dev/tenant: shop
`,

  "manifests/web.yaml": `apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
spec:
  containers:
    - name: web
      image: registry.example.com/shop/web:1.4.2
`,

  "tests/policies.test.yaml": `# Paths are relative to this file.
policies: [../policies]
cluster: [../manifests/namespace.yaml]
tests:
  - name: a Pod runs as non-root
    resource: ../manifests/web.yaml
    expect:
      mutation:
        spec:
          securityContext: { runAsNonRoot: true }

  - name: a floating tag is refused
    resource:
      apiVersion: v1
      kind: Pod
      metadata: { name: web, namespace: shop }
      spec:
        containers: [{ name: web, image: "registry.example.com/shop/web:latest" }]
    expect:
      deniedBy: pods/no-latest
      message: pin the image of web

  - name: the shop runs only its own images
    user: { name: dev, groups: [shop-leads] }
    resource:
      apiVersion: v1
      kind: Pod
      metadata: { name: cache, namespace: shop }
      spec:
        containers: [{ name: cache, image: "redis:7.4" }]
    expect:
      message: redis:7.4

  - name: only its owners make a namespace for the shop
    user: { name: stranger }
    resource:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: shop-staging
        labels: { pratique.dev/tenant: shop }
    expect:
      allowed: false

  - name: the Tenant itself is valid
    resource: ../policies/tenant.yaml
    expect:
      allowed: true

  - name: eleven replicas are too many
    resource:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web, namespace: shop }
      spec: { replicas: 11 }
    expect:
      message: at most 10 replicas
`,
};
