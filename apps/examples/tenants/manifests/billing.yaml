apiVersion: v1
kind: Namespace
metadata:
  name: billing-prod
  labels: { pratique.dev/tenant: billing, env: prod }
---
apiVersion: v1
kind: Pod
metadata: { name: shell, namespace: billing-prod }
spec:
  containers:
    - { name: shell, image: "busybox:1.37" }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: invoices, namespace: billing-prod }
spec:
  rules:
    - host: pay.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: invoices, port: { number: 80 } } } }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: refunds, namespace: billing-prod }
spec:
  rules:
    - host: pay.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: refunds, port: { number: 80 } } } }
