# The API server refuses this CRD. `pratique lint --costs` says which bounds it lacks.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routers.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { plural: routers, kind: Router }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                hosts:
                  type: array
                  items: { type: string }
                  x-kubernetes-validations:
                    - rule: self.all(host, host.matches('^[a-z0-9.-]+$'))
                ports:
                  type: array
                  maxItems: 1000
                  items: { type: integer }
                  x-kubernetes-validations:
                    - rule: self.all(a, self.exists_one(b, a == b))
