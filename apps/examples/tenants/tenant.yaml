apiVersion: pratique.dev/v1alpha1
kind: Tenant
metadata:
  name: billing
spec:
  owners:
    - { kind: Group, name: billing-leads }
  ingressOptions:
    hostnameCollisionScope: Tenant
  rules:
    - quota:
        - { name: all, hard: { pods: "50", requests.cpu: "20" } }
      enforce:
        action: allow
        workloads:
          registries:
            - exp: '^registry\.example\.com/{{ .tenant.metadata.name }}/'
          resources:
            requests:
              cpu: { policy: Default, value: 100m }
        services:
          types: [ClusterIP]
    - namespaceSelector:
        matchLabels: { env: prod }
      permissions:
        bindings:
          - { clusterRoleName: view, subjects: [{ kind: Group, name: on-call }] }
