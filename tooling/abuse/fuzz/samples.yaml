# Valid documents that use every field, for the fuzzer to mutate.
apiVersion: pratique.dev/v1alpha1
kind: Tenant
metadata: { name: billing, labels: { zone: east, range: 10.0.0.0/8 } }
spec:
  owners:
    - { kind: User, name: ada, clusterRoles: [admin] }
    - { kind: ServiceAccount, name: "system:serviceaccount:billing:robot" }
  ingressOptions:
    allowedClasses: { allowed: [web], allowedRegex: ^web-, matchLabels: { public: "yes" }, default: web }
    allowedHostnames: { allowed: [example.com], allowedRegex: \.example\.com$ }
    allowWildcardHostnames: true
    hostnameCollisionScope: Cluster
  rules:
    - namespaceSelector: &selector
        matchLabels: { env: prod }
        matchExpressions: [{ key: tier, operator: NotIn, values: [a, b] }]
      audience: [{ kind: Custom, name: TenantOwner }, { kind: Group, name: "{{ .tenant.metadata.name }}-leads" }]
      quota:
        - { name: all, hard: { pods: "50", requests.cpu: 20, limits.memory: 1.5Gi, services.nodeports: 2 } }
        - name: some
          hard: { requests.memory: 1e9 }
          scopes: [NotBestEffort]
          scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: NotIn, values: [high] }] }
      permissions:
        bindings: [{ clusterRoleName: view, subjects: [{ kind: ServiceAccount, name: robot, namespace: billing }] }]
      enforce:
        action: allow
        workloads:
          registries: [{ exp: '^registry\.example\.com/{{ .tenant.metadata.name }}/', policy: [IfNotPresent] }]
          qosClasses: [Guaranteed, Burstable]
          schedulers: [{ exact: [default-scheduler], exp: ^batch- }]
          resources:
            requests: { memory: { policy: Preserve }, ephemeral-storage: { policy: Default, value: 64Mi } }
            limits: { cpu: { policy: Ratio, value: "4" }, memory: { policy: MatchRequest }, a.io/b: { policy: Remove } }
        services:
          types: [ClusterIP, LoadBalancer]
          loadBalancers: { cidrs: [10.0.0.0/8, "2001:db8::/32"] }
          externalIPs: { cidrs: ['{{ index .tenant.metadata.labels "range" }}'] }
          externalNames: { hostnames: [{ exp: \.example\.com$ }] }
          nodePorts: { ports: [{ from: 30000, to: 30100 }] }
        ingress:
          { types: [Ingress, HTTPRoute], hostnames: [{ exp: '\.{{ .namespace.metadata.name }}\.example\.com$' }] }
        metadata:
          - apiGroups: [v1, networking.k8s.io]
            kinds: [Pod, Service, Ingress]
            labels: { team: { required: true, default: "{{ .tenant.metadata.name }}", values: [{ exp: "^[a-z]+$" }] } }
            annotations: { example.com/zone: { managed: "{{ .tenant.metadata.labels.zone }}" }, "x.io/*": {} }
    - namespaceSelector: *selector
      enforce: { action: audit, workloads: { registries: [{ exp: ":latest$", negate: true }] } }
---
apiVersion: policies.kyverno.io/v1alpha1
kind: ValidatingPolicy
metadata: { name: images }
spec:
  validationActions: [Deny]
  failurePolicy: Fail
  evaluation: { background: { enabled: true } }
  autogen: { podControllers: { controllers: [deployments, cronjobs] } }
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  matchConditions: [{ name: named, expression: has(object.metadata.name) }]
  variables: [{ name: images, expression: "object.spec.containers.map(c, c.image)" }]
  validations:
    - expression: >-
        variables.images.all(i,
          !i.endsWith(':latest'))
      messageExpression: |
        'not ' + variables.images.join(', ')
  auditAnnotations: [{ key: count, valueExpression: string(size(variables.images)) }]
---
apiVersion: v1
kind: Namespace
metadata: { name: billing, labels: { pratique.dev/tenant: billing, env: prod } }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: billing }
spec:
  type: LoadBalancer
  loadBalancerIP: 10.1.2.3
  loadBalancerSourceRanges: [10.2.0.0/16]
  externalIPs: [10.3.0.1]
  ports: [{ port: 80, nodePort: 30001 }]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, namespace: billing }
spec:
  tls: [{ hosts: [a.billing.example.com] }]
  rules:
    - host: a.billing.example.com
      http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: billing, deletionTimestamp: "2025-01-01T00:00:00Z", finalizers: [a.io/b] }
spec:
  template:
    metadata: { labels: { app: web } }
    spec:
      initContainers: [{ name: a, image: a, restartPolicy: Always, resources: { limits: { cpu: 1 } } }]
      containers: [{ name: b, image: b }]
      volumes: [{ name: c, image: { reference: c } }]
      resources: { limits: { cpu: 2 } }
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: web, namespace: billing }
spec: { hostnames: [b.billing.example.com] }
