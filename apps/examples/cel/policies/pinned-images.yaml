# Written for Pods, and so applied to their controllers too.
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata:
  name: pinned-images
spec:
  validationActions: [Warn]
  matchConstraints:
    resourceRules:
      - { apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }
  validations:
    - expression: object.spec.containers.all(c, !c.image.endsWith(':latest'))
      message: pin each image to a version
