/** A policy and its binding, as a user would write them. */
export const REGISTRY_POLICY = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: our-registry
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [deployments]
  validations:
    - expression: object.spec.template.spec.containers.all(c, c.image.startsWith('registry.example.com/'))
      message: images must come from our registry
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: our-registry
spec:
  policyName: our-registry
  validationActions: [Deny]
`;

/** The first, and every tenth after it, breaks the policy. */
export const isDenied = (index: number): boolean => index % 10 === 0;

function deployment(index: number): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-${index}
  namespace: team-${index % 100}
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web-${index}
  template:
    metadata:
      labels:
        app: web-${index}
    spec:
      containers:
        - name: web
          image: ${isDenied(index) ? "elsewhere" : "registry"}.example.com/web:1.${index}.0
          ports:
            - containerPort: 8080
          resources:
            limits:
              memory: 256Mi
`;
}

/** The text of a YAML file. */
export function deployments(count: number): string {
  return Array.from({ length: count }, (_, index) => deployment(index)).join("---\n");
}
